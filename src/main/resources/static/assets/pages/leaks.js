// The leak groups, worst first, and whether the latest fixes worked.
import { plural } from '../core/format.js';
import { card } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { fixTable, leakTable } from '../parts/leak-table.js';
import { empty, loaded, notes } from '../parts/states.js';

const LISTED = 500;

export const leaks = {
  title: 'Leaks',
  lead: 'Traces with the same cause are one leak, across versions and devices.',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, () => ranking(view)),
};

async function ranking(view) {
  const { analyses, ungroupedTraces, leaks, fixes } = await view.report('leaks', { limit: LISTED });
  const caveats = [
    leaks.length === LISTED && `These are the worst ${LISTED}. Narrow the filters to see others.`,
    ungroupedTraces > 0 &&
      `Not in any group: ${plural(ungroupedTraces, 'trace')}, still queued or past the app's daily budget for text.`,
  ];
  return [
    leaks.length ? worst(view, leaks, analyses) : none(analyses, ungroupedTraces),
    notes(caveats.filter(Boolean)),
    fixes.length > 0 &&
      card('Did the fix work?', 'The leaks that were resolved last, in any period and on any device.', fixTable(view, fixes)),
  ];
}

const received = (analyses) => plural(analyses, 'analysis', 'analyses');

const worst = (view, leaks, analyses) =>
  card(
    'Worst first',
    `From ${received(analyses)}. Harm is how often a leak is found, times what it retains. Resolved and ignored leaks come last.`,
    leakTable(view, leaks),
  );

const none = (analyses, ungroupedTraces) =>
  empty(
    'No leaks here',
    analyses
      ? `${received(analyses)} arrived${ungroupedTraces ? '' : ', and found none'}.`
      : 'No LeakCanary report or heap dump arrived for this period and these filters.',
  );
