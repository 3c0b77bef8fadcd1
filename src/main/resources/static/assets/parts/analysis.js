// A heap dump's analysis, for its page and for the file that `analyze --html` writes. So it calls no server.
import { h } from '../core/dom.js';
import { bytes, count, percent, plural, simpleName } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar, ofLimit } from './bars.js';
import { badge, card, className, column, folded, numeric, table, tiles, wide } from './blocks.js';
import { flameGraph } from './flame-graph.js';
import { holderNames, printedTrace, referencePath, suspectsIn } from './paths.js';
import { notes } from './states.js';

/** `lead` comes before the findings and `about` after them. `leakLink` gives a leak's address, where it has one. */
export function analysis(dump, { lead, about, leakLink }) {
  const { bitmaps } = dump;
  return [
    tiles(
      [
        'Reachable',
        [bytes(dump.reachableBytes), ofLimit(dump.growthLimitBytes && dump.reachableBytes / dump.growthLimitBytes)],
      ],
      ['Whole heap', [bytes(dump.heapBytes), h('small', `${plural(dump.objects, 'object')}, garbage included`)]],
      ['Leaks', count(dump.leaks.length)],
      [
        'Bitmaps',
        [bytes(bitmaps.bytes), h('small', `${plural(bitmaps.count, 'bitmap')}, ${bytes(bitmaps.nativeBytes)} native`)],
      ],
    ),
    notes(dump.notes),
    lead,
    dump.leaks.length > 0 &&
      card(
        'Leaks',
        'The marked references are the suspects.',
        h(
          'div',
          dump.leaks.map((leak, i) => leakItem(leak, i === 0, leakLink)),
        ),
      ),
    dump.retainers.length > 0 &&
      card(
        'What fills the heap',
        `Open one for its path from a GC root.${restNote(dump)}`,
        holders(dump.retainers, retainerNote),
      ),
    dump.dominatorTree &&
      card('Who retains what', 'Each bar would be freed with the one above it.', flameGraph(dump.dominatorTree)),
    dump.lruCaches.length > 0 &&
      card('Caches', 'Each LruCache. The app chooses the unit of its size.', holders(dump.lruCaches, cacheNote)),
    h(
      'div.split',
      card('By class', 'The objects themselves, without what they hold.', classTable(dump.classes)),
      h('div.region', card('By space', null, spaceTable(dump.spaces)), about),
    ),
    bitmaps.sizes.length > 0 && card('Bitmaps', duplicates(bitmaps), bitmapTable(bitmaps.sizes)),
  ];
}

const leakItem = (leak, open, leakLink) =>
  h(
    'details.row',
    { open },
    h(
      'summary',
      h(
        'div',
        h('strong', simpleName(leak.leakingClass)),
        ' ',
        leak.library && badge('Library'),
        h('small', [plural(leak.count, 'object'), ...suspectsIn(leak.trace).slice(0, 3)].join(' · ')),
      ),
      h('span', bytes(leak.retainedBytes)),
    ),
    leak.advice && h('p', h('code', leak.reference), ': ', leak.advice),
    printedTrace(leak.trace),
    leakLink && h('p', h('a', { href: leakLink(leak) }, 'This leak across the fleet')),
  );

const several = (objects) => `${count(objects.count)} × ${objects.className}`;

const retainerNote = (retainer) =>
  `${several(retainer)}, holding ${retainer.contents ? several(retainer.contents) : plural(retainer.retainedObjects, 'object')}`;

const restNote = ({ otherBytes, reachableBytes }) =>
  otherBytes == null ? '' : ` These leave ${bytes(otherBytes)}, ${percent(otherBytes / reachableBytes)} of the heap.`;

/** Each field that holds a retainer has a path of its own. */
const pathsTo = ({ holdings = [], path, className: name }) =>
  holdings.length < 2
    ? referencePath(path, name, false)
    : holdings.map((holding, i) =>
        h(
          'details',
          { open: i < 2 },
          h('summary', className(holding.heldBy), ` holds ${percent(holding.share)}`),
          referencePath(holding.path, holding.fieldClass, false),
        ),
      );

function cacheNote({ className: name, size, maxSize, shareOfGrowthLimit: share }) {
  const ofTheLimit = share == null ? '' : `, ${percent(share)} of the limit`;
  return `${name}, size ${count(size)} of ${count(maxSize)}${ofTheLimit}`;
}

function holders(rows, note) {
  const top = highest(rows.map((holder) => holder.retainedBytes));
  const item = (holder) =>
    h(
      'details.row',
      h(
        'summary',
        h(
          'div',
          holderNames(holder),
          h('small', note(holder), holder.nativeBytes > 0 && `, ${bytes(holder.nativeBytes)} native`),
        ),
        bar(holder.retainedBytes / top, bytes(holder.retainedBytes)),
      ),
      pathsTo(holder),
    );
  return folded(rows.map(item), 8, (items) => h('div', items));
}

const sized = (rows) => {
  const top = highest(rows.map((row) => row.bytes));
  return column('Size', (row) => bar(row.bytes / top, bytes(row.bytes)));
};

const classTable = (classes) =>
  table(
    [wide('Class', (row) => className(row.className)), numeric('Objects', (row) => count(row.count)), sized(classes)],
    classes,
    12,
  );

const spaceTable = (spaces) => table([column('Space', (row) => row.name), sized(spaces)], spaces);

const bitmapTable = (sizes) =>
  table(
    [
      column('Pixels', (row) => `${row.width} × ${row.height}`),
      numeric('Bitmaps', (row) => count(row.count)),
      sized(sizes),
    ],
    sizes,
    8,
  );

const duplicates = (bitmaps) =>
  bitmaps.duplicates
    ? `${bytes(bitmaps.duplicateBytes)} wasted on ${plural(bitmaps.duplicates, 'duplicate')}.`
    : null;
