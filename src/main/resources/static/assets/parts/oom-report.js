// One OutOfMemoryError, of a session or of a log.
import { h } from '../core/dom.js';
import { bytes, words } from '../core/format.js';
import { badge, disclosure } from './blocks.js';

/** A log may end before the crash, or be a bare stack, so it can't tell that an error was caught. */
const outcome = (oom, isFromLog) =>
  oom.fatal ? badge('Fatal', 'bad') : badge(isFromLog ? 'No crash in the log' : 'Caught', 'warn');

export function oomReport(oom, when, isFromLog) {
  const details = [
    `at ${when}`,
    oom.screen && `on ${oom.screen}`,
    oom.requestedBytes != null && `asking for ${bytes(oom.requestedBytes)}`,
  ];
  return h(
    'div.oom',
    h(
      'p.labels',
      outcome(oom, isFromLog),
      h('strong', words(oom.kind)),
      h('span.muted', details.filter(Boolean).join(', ')),
    ),
    oom.message && h('pre.wraps', oom.message),
    oom.stackTrace && disclosure('Stack trace', h('pre', oom.stackTrace)),
  );
}
