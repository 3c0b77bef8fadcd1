// Session search.
import { h } from '../core/dom.js';
import { MISSING, count, percent, plural, time, words } from '../core/format.js';
import { utilizationBar } from '../parts/bars.js';
import { badge, column } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { noSessions } from '../parts/no-sessions.js';
import { pagedTable } from '../parts/paged-table.js';
import { loaded } from '../parts/states.js';

export const sessions = {
  title: 'Sessions',
  lead: 'Each is one run of one process. Newest first.',
  filters: [...FLEET_FILTERS, 'ending', 'minPeak', 'origin', 'installId', 'session'],
  content: (view) =>
    h(
      'section.card',
      loaded(view, () => results(view)),
    ),
};

export const deviceName = (session) => [session.manufacturer, session.model].filter(Boolean).join(' ') || null;

/** A log without dates is stored under the time of its upload. */
export const isUndated = (session) => 'logcat.undated' in session.attributes;

export const ending = (session) =>
  session.oomKind
    ? badge(`OOM: ${words(session.oomKind)}`, 'bad')
    : session.killed
      ? badge('Killed for memory', 'warn')
      : null;

async function results(view) {
  const { params } = view;
  // An ending's name is that of the API's flag for it.
  const criteria = params.has('ending') ? { ending: null, [params.get('ending')]: true } : {};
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
    column('Device', (session) => deviceName(session) ?? MISSING),
    column('API', (session) => session.apiLevel ?? MISSING),
    column('Class', (session) => session.deviceClass),
    column('Version', (session) => session.appVersion),
    column('Process', (session) => session.process),
  ];
  return [
    page.total != null && total(page, params),
    pagedTable(layout, 'sessions', page, (next) => view.report('sessions', { ...criteria, ...next })),
  ];
}

const ENDINGS = { died: 'died of memory', oom: 'had a fatal OOM', killed: 'ended in a kill for memory' };

/** How many sessions a finding's link stands for, and what they have in common. */
function total(page, params) {
  const asked = (name) => params.get('ending') === name || params.get(name) === 'true';
  const traits = [
    ...Object.keys(ENDINGS)
      .filter(asked)
      .map((name) => ENDINGS[name]),
    params.has('peakOver') && `peaked above ${percent(Number(params.get('peakOver')))} of the heap limit`,
  ].filter(Boolean);
  const share = page.share != null ? `(${percent(page.share)} of ${count(page.outOf)})` : '';
  return h(
    'div.card-head',
    h('h2', [plural(page.total, 'session'), traits.join(' and '), share].join(' ').trim()),
    h('p.muted', `Of those that join rates, and started from ${time(page.from)} to ${time(page.to)}`),
  );
}
