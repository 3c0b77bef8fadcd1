// One leak: its trace, its reach, its status and whether its fix worked.
import { h } from '../core/dom.js';
import { bytes, count, percent, plural, simpleName, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from '../parts/bars.js';
import { badge, card, column, disclosure, numeric, severityBadge, table, tiles } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { printedTrace, referencePath } from '../parts/paths.js';
import { loaded } from '../parts/states.js';
import { historyCard, triageCards } from '../parts/triage.js';

export const leak = {
  title: 'Leak',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, async () => detail(view, await view.report(['leaks', view.id]))),
};

function detail(view, leak) {
  return [
    h(
      'section.card.subject',
      h(
        'div.labels',
        h('h2', `${simpleName(leak.leakingClass)} is held by `, h('code', leak.reference)),
        badge(words(leak.pattern)),
        leak.library && badge('Library'),
      ),
      h('p', leak.advice),
    ),
    leak.sessions === 0 && leak.inLogs ? logFigures(view, leak) : fleetFigures(view, leak),
    h(
      'div.split',
      h('div.region', trace(view, leak), reach(leak)),
      h('div.region', triageCards(view, 'leaks', leak), historyCard(leak)),
    ),
  ];
}

const fleetFigures = (view, leak) =>
  tiles(
    ['Sessions', h('a', { href: view.link('sessions', { leak: leak.signature }) }, count(leak.sessions))],
    ['Installs', count(leak.installs)],
    ['Found in', [percent(leak.share), h('small', `of ${plural(leak.analyses, 'analysis', 'analyses')}`)]],
    ['Retains', [bytes(leak.retainedBytes), h('small', 'on average')]],
    leak.sessions > 0 && ['Harm', [severityBadge(leak), h('small', `${bytes(leak.harmBytes)} an analysis`)]],
  );

function logFigures(view, { signature, inLogs }) {
  const sessions = view.link('sessions', { leak: signature, origin: 'logcat' });
  return tiles(
    ['Sessions', [h('a', { href: sessions }, count(inLogs.sessions)), h('small', 'in uploaded logs only')]],
    ['Retains', [bytes(inLogs.retainedBytes), h('small', 'on average')]],
  );
}

function trace(view, leak) {
  if (!leak.sessionId)
    return card('Newest trace', null, h('p.muted', 'No stored session with these filters reported it.'));
  return card(
    'Newest trace',
    [
      leak.traceVersion !== 'unknown' && `From version ${leak.traceVersion}. `,
      h('a', { href: view.link('sessions', { id: leak.sessionId }) }, 'Its session'),
    ],
    referencePath(leak, leak.leakingClass, true),
    leak.trace
      ? disclosure('As LeakCanary prints it', printedTrace(leak.trace))
      : h('p.muted', "Its text was past the app's daily budget, so only the path is stored."),
    leak.rawTrace && disclosure('Before its names were restored', printedTrace(leak.rawTrace)),
  );
}

function reach(leak) {
  const classes = Object.entries(leak.byDeviceClass);
  const top = highest(Object.values(leak.byDeviceClass));
  const layout = [
    column('Class', ([name]) => name),
    column('Sessions', ([, sessions]) => bar(sessions / top, count(sessions))),
    numeric('Installs', ([name]) => count(leak.installsByDeviceClass[name])),
    numeric('Retains', ([name]) => bytes(leak.retainedBytesByDeviceClass[name])),
  ];
  return classes.length > 0 && card('By device class', null, table(layout, classes));
}
