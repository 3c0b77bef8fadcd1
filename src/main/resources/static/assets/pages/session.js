// What happened in one session.
import { heapChart, isLongStall } from '../charts/heap-chart.js';
import { h } from '../core/dom.js';
import { MISSING, bytes, count, elapsed, fullTime, micros } from '../core/format.js';
import { highest } from '../core/lists.js';
import { originName } from '../core/wording.js';
import { ofLimit } from '../parts/bars.js';
import { badge, card, className, column, columns, facts, numeric, table, tiles, wide } from '../parts/blocks.js';
import { causeOfSession } from '../parts/causes.js';
import { oomReport } from '../parts/oom-report.js';
import { deviceName, ending, isUndated } from '../parts/session-labels.js';
import { empty, loaded, notes } from '../parts/states.js';

/** Of 50,000 events each. More would not fit a chart, or the browser's memory. */
const MAX_PAGES = 10;
/** ApplicationExitInfo's REASON_ constants, by their value. */
const EXIT_REASONS = (
  'Unknown,Exited by itself,Signalled,Low memory,Crash,Native crash,ANR,Failed to initialize,Permission changed,' +
  'Excessive resource use,User requested,User stopped,Dependency died,Other,Freezer,Package state changed,Package updated,Memory limiter'
).split(',');
/** RunningAppProcessInfo's IMPORTANCE_ constants. */
const IMPORTANCES = {
  100: 'Foreground',
  125: 'Foreground service',
  200: 'Visible',
  230: 'Perceptible',
  300: 'Service',
  325: 'On top, asleep',
  350: "Can't save its state",
  400: 'Cached',
  1000: 'Gone',
};
const KILLS_NOT_COUNTED = { low_memory: 'Reclaimed for memory', suspected_kill: 'Killed, perhaps for memory' };

export const session = {
  title: 'Session',
  content: (view) =>
    loaded(view, async () => {
      const [run, { dumps }] = await Promise.all([
        allEvents(view),
        view.get('heap-dumps', { sessionId: view.id, from: 0 }),
      ]);
      return story(view, run, dumps);
    }),
};

async function allEvents(view) {
  const whole = await view.get(['sessions', view.id]);
  while (whole.nextPage && whole.nextPage < MAX_PAGES) {
    const page = await view.get(['sessions', view.id], { page: whole.nextPage });
    for (const list of ['heapSnapshots', 'gcEvents', 'ooms', 'exits']) whole[list] = whole[list].concat(page[list]);
    whole.nextPage = page.nextPage;
  }
  return whole;
}

function story(view, run, dumps) {
  const start = Date.parse(run.startedAt);
  const since = (at) => elapsed(new Date(at) - start);
  const { heapSnapshots: snapshots, gcEvents: collections, ooms } = run;
  const last = highest([...snapshots, ...collections, ...ooms, ...run.exits].map((event) => event.at));
  const who = [deviceName(run), `version ${run.appVersion}`, !isUndated(run) && `started ${fullTime(run.startedAt)}`];
  return [
    tiles(
      ['Ending', ending(run) ?? badge('No memory death reported')],
      ['Peak heap', [bytes(run.peakBytes), ofLimit(run.peakUtilization)]],
      ['Limit', bytes(run.growthLimitBytes)],
      ['Seen for', last ? since(last) : MISSING],
      ['Stalls over a frame', collections.length ? count(collections.filter(isLongStall).length) : MISSING],
    ),
    notes(run.nextPage ? ['This session has more events than a page can show. These are its first.'] : []),
    causeOfSession(view, run),
    snapshots.length + collections.length > 0
      ? card(
          'Heap over time',
          who.filter(Boolean).join(' · '),
          heapChart(view, { start, limit: run.growthLimitBytes, snapshots, collections, ooms, kills: killsOf(run) }),
        )
      : empty('No heap readings', 'The session sent none, or they are past their retention.'),
    ooms.length > 0 &&
      card(
        'Out of memory',
        null,
        ooms.map((oom) => oomReport(oom, since(oom.at), run.origin === 'logcat')),
      ),
    run.leaks.length > 0 && card('Leaks', null, leakTable(view, run.leaks, since)),
    run.exits.length > 0 && card('Exit', 'As Android recorded it.', exitTable(run.exits, since)),
    columns(
      card('Device and app', null, attributes(view, run, dumps)),
      h(
        'div.region',
        beyondTheHeap(snapshots),
        collections.length > 0 && card('Longest stalls', null, stallTable(collections, since)),
      ),
    ),
  ];
}

/** The exits that tell of a kill for memory, whether or not it did harm. */
function killsOf({ killed, ending: end, exits }) {
  const label = killed ? 'Killed for memory' : KILLS_NOT_COUNTED[end?.reason];
  return label ? exits.map(({ at }) => ({ at, label })) : [];
}

/** A process can also run out of these. */
function beyondTheHeap(snapshots) {
  const most = (name, field, format) =>
    snapshots.some((snapshot) => snapshot[field] != null) && [
      name,
      format(highest(snapshots.map((snapshot) => snapshot[field]))),
    ];
  const rows = [
    most('Native heap', 'nativeBytes', bytes),
    most('Anonymous RSS and swap', 'anonBytes', bytes),
    most('Address space', 'virtualBytes', bytes),
    most('Threads', 'threads', count),
    most('File descriptors', 'fileDescriptors', count),
  ];
  return rows.some(Boolean) && card('Beyond the Java heap', 'The highest readings.', facts(...rows));
}

const attributes = (view, run, dumps) =>
  facts(
    ['Session', h('code', run.id)],
    ['Started', isUndated(run) ? 'The log has no dates' : fullTime(run.startedAt)],
    ['Install', run.installId && h('a', { href: view.link('sessions', { installId: run.installId }) }, run.installId)],
    ['Device', deviceName(run)],
    ['API level', run.apiLevel],
    ['RAM', run.ramBytes && bytes(run.ramBytes)],
    ['Device class', run.largeHeap ? `${run.deviceClass}, with largeHeap` : run.deviceClass],
    ['Version', run.appVersion],
    ['Build', run.build],
    ...Object.entries(run.attributes).map(([key, value]) => [h('code', key), value]),
    ['Process', run.process],
    ['Environment', run.environment],
    ['Origin', originName(run.origin)],
    ...dumps.map((dump) => [
      'Heap dump',
      h('a', { href: view.link('heap-dumps', { id: dump.id }) }, fullTime(dump.receivedAt)),
    ]),
  );

const leakTable = (view, leaks, since) =>
  table(
    [
      column('At', (leak) => since(leak.at)),
      wide('Leaking object', (leak) => {
        const name = leak.leakingClass ? className(leak.leakingClass) : 'Not stored';
        return leak.signature ? h('a', { href: view.link('leaks', { id: leak.signature }) }, name) : name;
      }),
      numeric('Retained', (leak) => bytes(leak.retainedBytes)),
    ],
    leaks,
    10,
  );

const exitTable = (exits, since) =>
  table(
    [
      column('At', (exit) => since(exit.at)),
      column('Reason', (exit) => EXIT_REASONS[exit.reason] ?? exit.reason ?? MISSING),
      wide('Description', (exit) => exit.description ?? MISSING),
      column('The process was', (exit) => IMPORTANCES[exit.importance] ?? count(exit.importance)),
    ],
    exits,
  );

const stallTable = (collections, since) =>
  table(
    [
      column('At', (gc) => since(gc.at)),
      column('Cause', (gc) => gc.cause),
      numeric('Stall', (gc) => micros(gc.stallMicros)),
      numeric('Freed', (gc) => bytes(gc.freedBytes)),
    ],
    collections.toSorted((a, b) => b.stallMicros - a.stallMicros).slice(0, 5),
  );
