// The whole process's memory in each state, beside the limits that Google Play judges apps by.

import { h } from '../core/dom.js';
import { MISSING, bytes, count, day, percent, words } from '../core/format.js';
import { distinct, naturally } from '../core/lists.js';
import { DAY } from '../core/period.js';
import { bar } from '../parts/bars.js';
import { badge, card, column, numeric, table } from '../parts/blocks.js';
import { debugBuildsLeftOut, readingsNotKept } from '../parts/left-out.js';
import { empty, loaded } from '../parts/states.js';

const STATES = ['foreground', 'service', 'background', 'cached', 'unknown'];
const STATUSES = {
  ok: { label: 'Within', tone: 'good', bar: 'plain' },
  near: { label: 'Near', tone: 'warn', bar: 'warn' },
  over: { label: 'Over', tone: 'bad', bar: 'bad' },
  too_few: { label: 'Too few readings', bar: 'plain' },
};
const VERSIONS_SHOWN = 6;

export const play = {
  title: "Play's limits",
  lead: 'An estimate of the p90 of anonymous memory, by which Google Play judges an app.',
  filters: ['appVersion', 'table'],
  content: (view) =>
    readingsNotKept(view) || [
      loaded(view, () => standings(view)),
      card(
        'By state',
        'The p90 over all devices. Play sets no limit for a cached process.',
        loaded(view, () => byState(view)),
      ),
    ],
};

/** Over Play's own 28 days, unless the address names a period. */
function report(view, resource, params) {
  const chosen = ['range', 'from', 'to'].some((name) => view.params.has(name));
  return view.report(resource, { ...(!chosen && { from: Date.now() - 28 * DAY }), ...params });
}

const inOrder = (groups) =>
  groups.toSorted((a, b) => naturally(a.ramTier, b.ramTier) || STATES.indexOf(a.state) - STATES.indexOf(b.state));

async function standings(view) {
  const [answer, versions] = await Promise.all([
    report(view, 'play-limits'),
    report(view, 'play-limits', { groupBy: 'appVersion' }),
  ]);
  const leftOut = debugBuildsLeftOut(answer);
  if (!answer.groups.length) {
    const needs = 'It takes snapshots with anonymous memory and a state, from devices with 3.2 to 18 GB of RAM.';
    return [empty('Nothing to estimate from', needs), leftOut];
  }
  const rows = inOrder(answer.groups);
  const place = [column('RAM tier', (group) => group.ramTier), column('State', (group) => words(group.state))];
  const layout = [
    ...place,
    column('Share of the limit', (group) =>
      bar(group.shareOfLimit, percent(group.shareOfLimit), STATUSES[group.status].bar),
    ),
    column('Status', ({ status }) => badge(STATUSES[status].label, STATUSES[status].tone)),
    numeric('p90', (group) => bytes(group.p90Bytes)),
    numeric('Limit', (group) => bytes(group.limitBytes)),
    numeric('Snapshots', (group) => count(group.snapshots)),
  ];
  const period = `Since ${day(answer.from)}, by the table for ${answer.table}s.`;
  return [
    card('Each tier and state', `${period} Play samples its own users in its own way.`, table(layout, rows), leftOut),
    card('By version', 'The p90, oldest version first.', table([...place, ...versionColumns(versions.groups)], rows)),
  ];
}

/** The service lists versions in their order. */
function versionColumns(groups) {
  const figure = (version, row) => {
    const own = groups.find(
      (group) => group.appVersion === version && group.ramTier === row.ramTier && group.state === row.state,
    );
    if (!own) return MISSING;
    if (own.status === 'too_few') return h('span.muted', { title: STATUSES.too_few.label }, bytes(own.p90Bytes));
    return own.status === 'ok' ? bytes(own.p90Bytes) : badge(bytes(own.p90Bytes), STATUSES[own.status].tone);
  };
  return distinct(groups.map((group) => group.appVersion))
    .slice(-VERSIONS_SHOWN)
    .map((version) => numeric(version, (row) => figure(version, row)));
}

async function byState(view) {
  const [heap, native] = await Promise.all(
    ['heap-utilization', 'native-memory'].map((name) => report(view, name, { groupBy: 'state', table: null })),
  );
  if (!heap.groups.length) return empty('No snapshots', 'None arrived for this period.');
  const outside = (group) => native.groups.find((other) => other.state === group.state);
  const layout = [
    column('State', (group) => words(group.state)),
    numeric('Java heap, of its limit', (group) => percent(group.p90)),
    numeric('Native heap', (group) => bytes(outside(group)?.nativeBytes?.p90)),
    numeric('Anonymous memory', (group) => bytes(outside(group)?.anonBytes?.p90)),
    numeric('Snapshots', (group) => count(group.snapshots)),
  ];
  return table(layout, inOrder(heap.groups));
}
