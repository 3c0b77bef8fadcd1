// One OutOfMemoryError, of a session or of a log.
import { h } from '../core/dom.js';
import { bytes, words } from '../core/format.js';
import { badge, disclosure } from './blocks.js';

export function oomReport(oom, when) {
  const details = [
    `at ${when}`,
    oom.screen && `on ${oom.screen}`,
    oom.requestedBytes != null && `asking for ${bytes(oom.requestedBytes)}`,
  ];
  return h(
    'div.oom',
    h(
      'p.labels',
      oom.fatal ? badge('Fatal', 'bad') : badge('Caught', 'warn'),
      h('strong', words(oom.kind)),
      h('span.muted', details.filter(Boolean).join(', ')),
    ),
    oom.message && h('pre.wraps', oom.message),
    oom.stackTrace && disclosure('Stack trace', h('pre', oom.stackTrace)),
  );
}
