// What an uploaded log held, process by process.
import { heapChart } from '../charts/heap-chart.js';
import { h } from '../core/dom.js';
import { bytes, count, elapsed, fullTime, micros, plural, words } from '../core/format.js';
import { ranked } from '../core/lists.js';
import { badge, card, className, column, numeric, table, tiles, wide } from './blocks.js';
import { oomReport } from './oom-report.js';
import { empty, notes } from './states.js';

/** A whole device's log can have hundreds of processes, and each chart is a canvas. */
const CHARTED = 8;

export function logcatSummary(view, name, log) {
  const trouble = (process) => process.oomCount + process.leaks.length + (isHarmfulKill(process.exit) ? 1 : 0);
  const isOwn = (process) => process.name?.split(':')[0] === view.app;
  const processes = log.processes.toSorted(
    (a, b) => isOwn(b) - isOwn(a) || trouble(b) - trouble(a) || b.gc.totalStallMicros - a.gc.totalStallMicros,
  );
  const rest = processes.slice(CHARTED);
  return [
    h(
      'p.notice.good',
      { role: 'status' },
      `Read ${name}: ${plural(log.linesUsed, 'line')} used, ${count(log.linesSkipped)} skipped.`,
      log.duplicate && processes.length > 0 && ' It was stored already.',
    ),
    notes(log.warnings),
    processes.length === 0 &&
      empty('Nothing about memory in this log', 'It has no GC line, OutOfMemoryError, kill or LeakCanary trace.'),
    processes.slice(0, CHARTED).map((process) => processCard(view, process)),
    rest.length > 0 &&
      card(
        'Other processes',
        null,
        table(
          [
            wide('Process', (process) => sessionLink(view, process, title(process))),
            numeric('Collections', (process) => count(process.gc.collections)),
            numeric('OOMs', (process) => count(process.oomCount)),
            numeric('Leaks', (process) => count(process.leaks.length)),
            column('Exit', ({ exit }) => exit && exitBadge(exit)),
          ],
          rest,
          20,
        ),
      ),
  ];
}

const title = (process) =>
  [process.name, process.pid != null && `pid ${process.pid}`].filter(Boolean).join(', ') || 'Unnamed process';

const FOR_MEMORY = ['low_memory', 'memory_limiter'];

/** Reclaiming a process that the user does not perceive is how Android normally makes room. */
const isHarmfulKill = (exit) =>
  exit?.reason === 'memory_limiter' || (exit?.reason === 'low_memory' && ['foreground', 'service'].includes(exit.state));

const exitBadge = (exit) =>
  badge(FOR_MEMORY.includes(exit.reason) ? 'Killed for memory' : 'Killed', isHarmfulKill(exit) ? 'bad' : undefined);

const exitReport = (exit, when) =>
  h(
    'div.oom',
    h('p.labels', exitBadge(exit), exit.state && h('strong', words(exit.state)), h('span.muted', `at ${when}`)),
    h('pre.wraps', exit.description),
  );

const sessionLink = (view, process, text) => h('a', { href: view.link('sessions', { id: process.sessionId }) }, text);

/** Only what the log tells. One without GC lines does not say that there were no collections. */
function figures({ gc, oomCount, growthLimitBytes }) {
  const causes = ranked(gc.byCause)
    .slice(0, 3)
    .map(([cause, times]) => `${count(times)} ${cause}`);
  const [longest] = gc.longestStalls;
  const ofCollections = [
    ['Collections', [count(gc.collections), h('small', causes.join(', '))]],
    ['Stalls over a frame', [count(gc.longStalls), longest && h('small', `longest ${micros(longest.stallMicros)}`)]],
    ['Stalled in all', micros(gc.totalStallMicros)],
  ];
  const rows = [
    ...(gc.collections > 0 ? ofCollections : []),
    oomCount > 0 && ['OOMs', count(oomCount)],
    growthLimitBytes && ['Limit', bytes(growthLimitBytes)],
  ];
  return rows.some(Boolean) && tiles(...rows);
}

function processCard(view, process) {
  const start = Date.parse(process.firstAt);
  const { gc, ooms, leaks, exit } = process;
  const curve = process.heapAfterGc.map(({ at, usedBytes }) => ({ at, usedAfterBytes: usedBytes }));
  return card(
    title(process),
    [
      process.dated ? `From ${fullTime(process.firstAt)}. ` : 'The log has no dates. ',
      sessionLink(view, process, 'Open as a session'),
    ],
    figures(process),
    curve.length > 0 &&
      heapChart(view, {
        start,
        limit: process.growthLimitBytes,
        snapshots: [],
        collections: [...curve, ...gc.longestStalls],
        ooms,
        kills: FOR_MEMORY.includes(exit?.reason) ? [{ at: exit.at, label: 'Killed for memory' }] : [],
        stallLabel: 'The longest stalls',
      }),
    ooms.map((oom) => oomReport(oom, elapsed(oom.at - start), true)),
    exit && exitReport(exit, elapsed(exit.at - start)),
    leaks.length > 0 &&
      table(
        [
          wide('Leaking object', (leak) =>
            h('a', { href: view.link('leaks', { id: leak.signature }) }, className(leak.leakingClass)),
          ),
          numeric('Traces', (leak) => count(leak.traces)),
          numeric('Retained', (leak) => bytes(leak.retainedBytes)),
        ],
        leaks,
        10,
      ),
  );
}
