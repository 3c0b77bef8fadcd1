// What collections cost on each device class.
import { bytes, count, decimal, micros, millis, percent } from '../core/format.js';
import { highest, ranked } from '../core/lists.js';
import { bar } from '../parts/bars.js';
import { card, column, numeric, table, wide } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { debugBuildsLeftOut, readingsNotKept } from '../parts/left-out.js';
import { empty, loaded } from '../parts/states.js';

const ENOUGH_MINUTES = 10;

export const gc = {
  title: 'Garbage collection',
  lead: 'A collection hurts when the app has to wait for it.',
  filters: [...FLEET_FILTERS, 'state'],
  content: (view) =>
    readingsNotKept(view) || [
      card(
        'A minute of running',
        "From the runtime's own counters, which miss no collection. Time frozen or asleep does not count.",
        loaded(view, () => activity(view)),
      ),
      card(
        'Stalls',
        'From single collections, in any state. ART logs only its slow ones, so logs are kept apart.',
        loaded(view, () => stalls(view)),
      ),
    ],
};

/** A class that was seen for only a moment gets its figures but no bar, which would set the scale of all the others. */
const measured = (group) => (group.minutes >= ENOUGH_MINUTES ? group.blockingMillisPerMinute : 0);

async function activity(view) {
  const answer = await view.report('gc-activity');
  const { groups } = answer;
  const leftOut = debugBuildsLeftOut(answer);
  if (!groups.length) return [empty('No GC counters', 'No snapshot in this period carried them.'), leftOut];
  const top = highest(groups.map(measured));
  const layout = [
    column('Device class', (group) => group.deviceClass),
    column('Blocking time', (group) => bar(measured(group) / top, millis(group.blockingMillisPerMinute))),
    numeric('Blocking GCs', (group) => decimal(group.blockingCollectionsPerMinute)),
    numeric('All GC time', (group) => millis(group.millisPerMinute)),
    numeric('All GCs', (group) => decimal(group.collectionsPerMinute)),
    numeric('Allocated', (group) => bytes(group.allocatedBytesPerMinute)),
    numeric('Minutes seen', (group) => count(group.minutes)),
  ];
  return [table(layout, groups), leftOut];
}

async function stalls(view) {
  const { groups } = await view.report('gc', { state: null });
  if (!groups.length) return empty('No collections', 'No GC event or log line arrived for this period.');
  // The app's own calls of System.gc() are worth seeing, however few.
  const causes = (group) =>
    ranked(group.byCause)
      .filter(([cause], place) => place < 3 || cause === 'Explicit')
      .map(([cause, times]) => `${cause} ${count(times)} (${percent(times / group.collections)})`);
  return table(
    [
      column('Device class', (group) => group.deviceClass),
      column('Source', (group) => (group.source === 'log' ? 'Logs' : 'Events')),
      numeric('Collections', (group) => count(group.collections)),
      ...['p50', 'p90', 'p99'].map((rank) => numeric(rank, (group) => micros(group.stallMicros[rank]))),
      numeric('Over a frame', (group) => `${count(group.longStalls)} (${percent(group.longStalls / group.collections)})`),
      wide('Main causes', (group) => causes(group).join(' · ')),
    ],
    groups,
  );
}
