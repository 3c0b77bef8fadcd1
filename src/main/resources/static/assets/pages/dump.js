// One heap dump: its progress, then its analysis.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { bytes, fullTime } from '../core/format.js';
import { isAdmin } from '../core/me.js';
import { inPageWords, triggerName, valueName } from '../core/wording.js';
import { analysis } from '../parts/analysis.js';
import { card, facts } from '../parts/blocks.js';
import { causeOfDump } from '../parts/causes.js';
import { confirmed } from '../parts/confirmation.js';
import { loaded, troubleNotice } from '../parts/states.js';

const WAITING = { queued: 'Waiting for its turn', analysing: 'Analysing' };

export const dump = {
  title: 'Heap dump',
  content(view) {
    const progress = h('div.state', { role: 'status', hidden: true });
    const isOver = ({ status }) => {
      const stage = WAITING[status];
      progress.hidden = !stage;
      if (stage && progress.firstChild?.textContent !== stage) {
        fill(
          progress,
          h('strong', stage),
          h('progress', { 'aria-label': stage }),
          h('p.muted', 'The dump is stored. You can leave this page and come back.'),
        );
      }
      return !stage;
    };
    const [trouble, onTrouble] = troubleNotice();
    const finished = () =>
      view.poll(() => view.get(['heap-dumps', view.id]), isOver, onTrouble).finally(() => (progress.hidden = true));
    return [trouble, progress, loaded(view, async () => outcome(view, await finished()))];
  },
};

function outcome(view, dump) {
  if (dump.status === 'failed') {
    return [
      h(
        'div.state.failed',
        { role: 'alert' },
        h('strong', 'This dump could not be analysed'),
        h('p.muted', inPageWords(dump.error)),
      ),
      about(view, dump),
    ];
  }
  const leakLink = (leak) => view.link('leaks', { id: dump.leakSignatures[dump.leaks.indexOf(leak)] });
  const notes = dump.notes.map(inPageWords);
  return [causeOfDump(view, dump), analysis({ ...dump, notes }, { about: about(view, dump), leakLink })];
}

const about = (view, dump) =>
  card(
    'Upload',
    null,
    facts(
      ['Received', fullTime(dump.receivedAt)],
      ['File', bytes(dump.uploadedBytes)],
      ['Trigger', dump.trigger && triggerName(dump.trigger)],
      ['Version', valueName(dump.appVersion)],
      ['Build', dump.build],
      ['Device class', valueName(dump.deviceClass)],
      ['API level', dump.apiLevel],
      ['Session', dump.sessionId && h('a', { href: view.link('sessions', { id: dump.sessionId }) }, dump.sessionId)],
    ),
    dump.appVersion === 'unknown' && h('p.muted', 'To give it a version and a limit, upload it again with them.'),
    dump.status === 'done' &&
      h(
        'p',
        h('a', { href: view.link('heap-comparison', { by: 'dump', candidate: dump.id }) }, 'Compare with another dump'),
      ),
    isAdmin(view.app) && deletion(view, dump),
  );

function deletion(view, dump) {
  const onclick = async () => {
    const wording = {
      question: 'Delete this dump?',
      consequence: 'Its analysis and the leaks that it reported go with it, for good.',
      yes: 'Delete the dump',
    };
    await confirmed(view, wording, () => send('DELETE', view.path('heap-dumps', dump.id)));
    location.assign(view.link('heap-dumps'));
  };
  return h('p', h('button', { onclick }, 'Delete this dump…'));
}
