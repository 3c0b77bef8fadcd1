// One cause of death: its path, whom it kills, its graphs, its status and whether its fix worked.
import { h } from '../core/dom.js';
import { outOf } from '../core/evidence.js';
import { MISSING, bytes, count, percent, plural, simpleName, time } from '../core/format.js';
import { ranked } from '../core/lists.js';
import { deviceClassName, valueName } from '../core/wording.js';
import { card, className, column, facts, numeric, table, tiles } from '../parts/blocks.js';
import { againstHealthy, causeName, caveats, deathRange, heldClass, shareRange } from '../parts/causes.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { referencePath } from '../parts/paths.js';
import { screenName } from '../parts/screen-name.js';
import { loaded } from '../parts/states.js';
import { historyCard, triageCards } from '../parts/triage.js';

export const cause = {
  title: 'Cause of death',
  tab: 'ooms',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, async () => detail(view, await view.report(['oom-causes', view.id]))),
};

function detail(view, cause) {
  return [
    h(
      'section.card.subject',
      h('h2', h('code', causeName(cause)), ` fills the heap with ${heldClass(cause)}`),
      h('p', cause.advice),
      cause.leakSignature && h('p', h('a', { href: view.link('leaks', { id: cause.leakSignature }) }, 'It is also a leak group')),
    ),
    figures(cause),
    h(
      'div.split',
      h('div.region', path(cause), spreads(cause), graphs(view, cause)),
      h('div.region', triageCards(view, 'oom-causes', cause), historyCard(cause)),
    ),
  ];
}

const figures = (cause) =>
  tiles(
    ['Graphs', [count(cause.dumps), h('small', `of ${count(cause.allDumps)}, from ${plural(cause.installs, 'install')}`)]],
    cause.allDumps > 0 && ['Share of graphs', [percent(cause.share), h('small', shareRange(cause))]],
    cause.deaths != null && [
      'Deaths implied',
      [count(cause.deaths), h('small', `${deathRange(cause)}, of ${plural(cause.fullHeapOoms, 'full-heap OOM')}`)],
    ],
    cause.dumps > 0 && [
      'Holds',
      [
        bytes(cause.retainedBytes),
        h('small', cause.healthyBytes == null ? 'on average' : againstHealthy(cause.healthyBytes)),
      ],
    ],
  );

function path(cause) {
  const isCut = (step) => `${simpleName(step.owner)}.${step.reference}` === cause.reference;
  const steps = cause.path.steps.map((step) => ({ ...step, suspect: isCut(step) }));
  return card(
    'Path from a GC root',
    'In its newest graph.',
    referencePath({ ...cause.path, steps }, cause.className),
    facts(
      ['Reference to cut', cause.reference && h('code', cause.reference)],
      ['Contents', cause.contents && [`${count(cause.contents.count)} × `, className(cause.contents.className)]],
      ...cause.holders.slice(1).map((holder) => ['Also held by', className(holder)]),
    ),
  );
}

function graphs(view, cause) {
  const layout = [
    column('Graph', (graph) => h('a', { href: view.link('heap-dumps', { id: graph.dumpId }) }, time(graph.receivedAt))),
    column('Version', (graph) => graph.appVersion),
    column('Class', (graph) => graph.deviceClass),
    numeric('Holds', (graph) => bytes(graph.retainedBytes)),
    column('Session', ({ sessionId }) =>
      sessionId ? h('a', { href: view.link('sessions', { id: sessionId }) }, 'Its session') : MISSING,
    ),
  ];
  return card(
    'Newest graphs',
    null,
    cause.graphs.length ? table(layout, cause.graphs, 8) : h('p.muted', 'None in this period with these filters.'),
    caveats(cause.notes),
  );
}

function spreads(cause) {
  const spread = (heading, graphsByValue, named) => {
    const layout = [
      column(heading, ([value]) => named(value)),
      numeric('Graphs', ([, own]) => outOf(own, cause.dumps)),
    ];
    const rows = ranked(graphsByValue);
    return rows.length > 0 && card(`By ${heading.toLowerCase()}`, null, table(layout, rows, 8));
  };
  return h(
    'div.classes',
    spread('Version', cause.byVersion, valueName),
    spread('Device class', cause.byDeviceClass, deviceClassName),
    spread('Screen', cause.byScreen, screenName),
  );
}
