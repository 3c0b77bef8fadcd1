// One heap dump: its progress, then its analysis.
import { fill, h } from '../core/dom.js';
import { bytes, count, fullTime, percent, plural, simpleName } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar, ofLimit } from '../parts/bars.js';
import { badge, card, className, column, facts, folded, numeric, table, tiles, wide } from '../parts/blocks.js';
import { printedTrace, referencePath, suspectsIn } from '../parts/paths.js';
import { loaded, notes } from '../parts/states.js';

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
    const finished = () =>
      view.poll(() => view.get(['heap-dumps', view.id]), isOver).finally(() => (progress.hidden = true));
    return [progress, loaded(view, async () => outcome(view, await finished()))];
  },
};

function outcome(view, dump) {
  if (dump.status === 'failed') {
    return [
      h(
        'div.state.failed',
        { role: 'alert' },
        h('strong', 'This dump could not be analysed'),
        h('p.muted', dump.error),
      ),
      about(view, dump),
    ];
  }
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
    dump.leaks.length > 0 &&
      card(
        'Leaks',
        'The marked references are the suspects.',
        h(
          'div',
          dump.leaks.map((leak, i) => leakItem(view, leak, i === 0)),
        ),
      ),
    dump.retainers.length > 0 &&
      card('What fills the heap', 'Open one for its path from a GC root.', holders(dump.retainers, retainerNote)),
    dump.lruCaches.length > 0 &&
      card('Caches', 'Each LruCache. The app chooses the unit of its size.', holders(dump.lruCaches, cacheNote)),
    h(
      'div.split',
      card('By class', 'The objects themselves, without what they hold.', classTable(dump.classes)),
      h('div.region', card('By space', null, spaceTable(dump.spaces)), about(view, dump)),
    ),
    bitmaps.sizes.length > 0 && card('Bitmaps', duplicates(bitmaps), bitmapTable(bitmaps.sizes)),
  ];
}

const about = (view, dump) =>
  card(
    'Upload',
    null,
    facts(
      ['Received', fullTime(dump.receivedAt)],
      ['File', bytes(dump.uploadedBytes)],
      ['Version', dump.appVersion],
      ['Device class', dump.deviceClass],
      ['API level', dump.apiLevel],
      ['Session', dump.sessionId && h('a', { href: view.link('sessions', { id: dump.sessionId }) }, dump.sessionId)],
    ),
  );

const leakItem = (view, leak, open) =>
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
    printedTrace(leak.trace),
    h('p', h('a', { href: view.link('leaks', { id: leak.leakCanarySignature }) }, 'This leak across the fleet')),
  );

const retainerNote = (retainer) =>
  `${count(retainer.count)} × ${retainer.className}, holding ${plural(retainer.retainedObjects, 'object')}`;

const cacheNote = (cache) =>
  `${cache.className}, size ${count(cache.size)} of ${count(cache.maxSize)}${cache.shareOfGrowthLimit == null ? '' : `, ${percent(cache.shareOfGrowthLimit)} of the limit`}`;

function holders(rows, note) {
  const top = highest(rows.map((holder) => holder.retainedBytes));
  const item = (holder) =>
    h(
      'details.row',
      h(
        'summary',
        h(
          'div',
          className(holder.heldBy),
          h('small', note(holder), holder.nativeBytes > 0 && `, ${bytes(holder.nativeBytes)} native`),
        ),
        bar(holder.retainedBytes / top, bytes(holder.retainedBytes)),
      ),
      referencePath(holder.path, holder.className, false),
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
