import { plural } from '../core/format.js';
import { card } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { leakTable } from '../parts/leak-table.js';
import { empty, loaded, notes } from '../parts/states.js';

const LISTED = 500;

export const leaks = {
  title: 'Leaks',
  lead: 'Traces with the same cause are one leak, across versions and devices.',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, () => ranking(view)),
};

async function ranking(view) {
  const { analyses, leaks } = await view.report('leaks', { limit: LISTED });
  const received = plural(analyses, 'analysis', 'analyses');
  if (!leaks.length) {
    return empty(
      'No leaks here',
      analyses
        ? `${received} arrived, and found none.`
        : 'No LeakCanary report or heap dump arrived for this period and these filters.',
    );
  }
  return [
    card('Worst first', `From ${received}. Resolved and ignored leaks come last.`, leakTable(view, leaks)),
    notes(leaks.length === LISTED ? [`These are the worst ${LISTED}. Narrow the filters to see others.`] : []),
  ];
}
