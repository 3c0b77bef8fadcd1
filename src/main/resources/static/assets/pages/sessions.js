// Session search.
import { h } from '../core/dom.js';
import { MISSING, count, percent, plural, time } from '../core/format.js';
import { valueName } from '../core/wording.js';
import { utilizationBar } from '../parts/bars.js';
import { column } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { noSessions } from '../parts/no-sessions.js';
import { pagedTable } from '../parts/paged-table.js';
import { deviceName, ending, isUndated } from '../parts/session-labels.js';
import { loaded } from '../parts/states.js';

const NARROWING = ['ending', 'installId', 'leak', 'oomKind'];

export const sessions = {
  title: 'Sessions',
  lead: 'Each is one run of one process.',
  filters: [...FLEET_FILTERS, 'ending', 'minPeak', 'origin', 'installId', 'session'],
  content: (view) =>
    h(
      'section.card',
      loaded(view, () => results(view)),
    ),
};

async function results(view) {
  const { params } = view;
  const isCounted = params.get('counted') === 'true';
  // The service can put only a narrow search in order of activity quickly.
  const byActivity = !isCounted && NARROWING.some((name) => params.has(name));
  const criteria = {
    // An ending's name is that of the API's flag for it.
    ...(params.has('ending') && { ending: null, [params.get('ending')]: true }),
    // Rates count a session at its start, so the lists behind them do too.
    active: !isCounted,
    sort: byActivity ? 'activity' : 'start',
  };
  const page = params.has('session')
    ? { sessions: [await view.get(['sessions', params.get('session')])] }
    : await view.report('sessions', criteria);
  if (!page.sessions.length) return noSessions(view);
  const layout = [
    column('Started', (session) =>
      h('a', { href: view.link('sessions', { id: session.id }) }, isUndated(session) ? 'Undated' : time(session.startedAt)),
    ),
    column('Peak heap', (session) => utilizationBar(session.peakUtilization)),
    column('Ending', ending),
    column('Last active', (session) => (isUndated(session) ? MISSING : time(session.oomAt ?? session.lastReceivedAt))),
    column('Device', (session) => deviceName(session) ?? MISSING),
    column('API', (session) => session.apiLevel ?? MISSING),
    column('Class', (session) => valueName(session.deviceClass)),
    column('Version', (session) => valueName(session.appVersion)),
    column('Process', (session) => session.process),
  ];
  return [
    page.from && h('div.card-head', page.total != null && total(page, params), scope(page, params, byActivity)),
    pagedTable(layout, 'sessions', page, (next) => view.report('sessions', { ...criteria, ...next })),
  ];
}

const ENDINGS = { died: 'died of memory', oom: 'had a fatal OOM', killed: 'ended in a kill for memory' };

/** How many sessions a link from a figure stands for, and what they have in common. */
function total(page, params) {
  const asked = (name) => params.get('ending') === name || params.get(name) === 'true';
  const traits = [
    ...Object.keys(ENDINGS)
      .filter(asked)
      .map((name) => ENDINGS[name]),
    params.has('leak') && 'reported this leak',
    params.has('oomKind') && 'died of this error',
    params.has('peakOver') && `peaked above ${percent(Number(params.get('peakOver')))} of the heap limit`,
  ].filter(Boolean);
  const share = page.share != null ? `(${percent(page.share)} of ${count(page.outOf)})` : '';
  return h('h2', [plural(page.total, 'session'), traits.join(' and '), share].join(' ').trim());
}

function scope(page, params, byActivity) {
  const period = `from ${time(page.from)} to ${time(page.to)}`;
  const which =
    params.get('counted') === 'true' ? 'Of those in the rates, and started' : page.total == null ? 'Active' : 'Reported';
  return h('p.muted', `${which} ${period}. ${byActivity ? 'Last active' : 'Newest'} first.`);
}
