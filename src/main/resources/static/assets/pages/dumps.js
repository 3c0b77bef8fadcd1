// What fills the heap on each device class, and the dumps that tell.
import { fill, h } from '../core/dom.js';
import { outOf } from '../core/evidence.js';
import { bytes, count, percent, plural, time, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { deviceClassName, inPageWords, triggerName, valueName } from '../core/wording.js';
import { bar, ofLimit } from '../parts/bars.js';
import { badge, card, column, numeric, table, tableRows, tiles, wide } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { flameGraph } from '../parts/flame-graph.js';
import { pagedTable } from '../parts/paged-table.js';
import { holderNames } from '../parts/paths.js';
import { empty, loaded, problem, troubleNotice } from '../parts/states.js';

const TONES = { done: 'good', failed: 'bad' };

export const dumps = {
  title: 'Heap dumps',
  lead: 'What fills the heap on each device class.',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, () => fleet(view)),
};

const status = (dump) => [
  badge(words(dump.status), TONES[dump.status]),
  dump.error && h('small.wraps', inPageWords(dump.error)),
];

async function fleet(view) {
  const [list, composition] = await Promise.all([view.report('heap-dumps'), view.report('heap-composition')]);
  if (!list.dumps.length && !composition.groups.length) {
    return empty(
      'No heap dumps here',
      'None arrived in this period with these filters. The SDK can send them, or you can ',
      h('a', { href: view.link('upload') }, 'upload one'),
      '.',
    );
  }
  const layout = [
    column('Received', (dump) =>
      h('a', { href: view.link('heap-dumps', { id: dump.id }), 'data-dump': dump.id }, time(dump.receivedAt)),
    ),
    column('Status', status),
    column('Trigger', (dump) => triggerName(dump.trigger)),
    column('Version', (dump) => valueName(dump.appVersion)),
    column('Class', (dump) => valueName(dump.deviceClass)),
    numeric('File', (dump) => bytes(dump.uploadedBytes)),
    numeric('Reachable', (dump) => bytes(dump.reachableBytes)),
    numeric('Leaks', (dump) => count(dump.leakCount)),
  ];
  const classCards = ({ groups }) => groups.map((group) => classCard(view, group));
  const classes = h('div.region', classCards(composition));
  const rows = pagedTable(layout, 'dumps', list, (page) => view.report('heap-dumps', page));
  const [trouble, onTrouble] = troubleNotice();
  const showRow = (dump) =>
    rows.querySelector(`[data-dump="${dump.id}"]`).closest('tr').replaceWith(...tableRows(layout, [dump]));
  const showClasses = async () => fill(classes, classCards(await view.report('heap-composition')));
  followAnalyses(view, list.dumps, showRow, showClasses, onTrouble).catch((error) => trouble.replaceWith(problem(error.message)));
  return [
    list.dumps.length > 1 && h('p', h('a', { href: view.link('heap-comparison') }, 'Compare'), ' two versions, classes or dumps.'),
    classes,
    card('Dumps', 'Newest first.', trouble, rows),
  ];
}

/** Tells of each of these dumps whose status changes, and at last that none waits any more. */
async function followAnalyses(view, listed, onChange, onAllOver, onTrouble) {
  const isWaiting = ({ status }) => status === 'queued' || status === 'analysing';
  let waiting = new Map(listed.filter(isWaiting).map((dump) => [dump.id, dump.status]));
  if (!waiting.size) return;
  const areAllOver = ({ dumps: newest }) => {
    const followed = newest.filter((dump) => waiting.has(dump.id));
    followed.filter((dump) => dump.status !== waiting.get(dump.id)).forEach(onChange);
    waiting = new Map(followed.filter(isWaiting).map((dump) => [dump.id, dump.status]));
    return !waiting.size;
  };
  // It asks for more than a page, since new dumps push the followed ones down.
  await view.poll(() => view.report('heap-dumps', { status: null, limit: 200 }), areAllOver, onTrouble);
  await onAllOver();
}

function classCard(view, group) {
  const holders = (heading, rows) => {
    const top = highest(rows.map((holder) => holder.retainedBytes));
    const layout = [
      wide(heading, (holder) => [
        h('a', { href: view.link('heap-dumps', { id: holder.dumpId }) }, holderNames(holder)),
        h('small', holder.className),
      ]),
      column('Retains, where found', (holder) => bar(holder.retainedBytes / top, bytes(holder.retainedBytes))),
      numeric('Native', (holder) => bytes(holder.nativeBytes)),
      numeric('Of the limit', (holder) => percent(holder.shareOfLimit)),
      numeric('Dumps', (holder) => outOf(holder.dumps, group.dumps)),
    ];
    return rows.length > 0 && table(layout, rows, 5);
  };
  return card(
    deviceClassName(group.deviceClass),
    `Means over ${plural(group.dumps, 'dump')}.`,
    tiles(
      ['Reachable', [bytes(group.reachableBytes), ofLimit(group.reachableShareOfLimit)]],
      ['Caches', [bytes(group.cacheBytes), ofLimit(group.cacheShareOfLimit)]],
      ['Bitmaps', [bytes(group.reachableBitmapBytes), h('small', bitmapNote(group))]],
      ['Large objects', [percent(group.reachableLargeObjectShare), h('small', 'of the reachable heap')]],
    ),
    holders('Held by', group.retainers),
    holders('Cache', group.caches),
    mergedTree(view, group),
  );
}

function bitmapNote({ reachableBitmapShare: share, bitmapBytes, bitmapNativeBytes, duplicateBitmapBytes }) {
  const withGarbage = `. With garbage: ${bytes(bitmapNativeBytes)} native, ${bytes(duplicateBitmapBytes)} duplicated`;
  return `${percent(share)} of the reachable heap${bitmapBytes > 0 ? withGarbage : ''}`;
}

/** It is loaded when it is first opened, since a fleet has many classes. */
function mergedTree(view, { deviceClass }) {
  const graph = async () => {
    const { dumps, dominatorTree } = await view.report('heap-tree', { deviceClass });
    return dominatorTree
      ? [h('p.muted', `The mean of the newest ${plural(dumps, 'dump')}.`), flameGraph(dominatorTree)]
      : h('p.muted', 'These dumps were analysed before Headroom kept their trees.');
  };
  const place = h('div');
  const ontoggle = () => place.firstChild ?? fill(place, loaded(view, graph));
  return h('details', { ontoggle }, h('summary', 'Flame graph'), place);
}
