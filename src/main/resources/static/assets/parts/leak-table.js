// Leak groups as tables.
import { h } from '../core/dom.js';
import { MISSING, bytes, count, simpleName, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from './bars.js';
import { badge, column, numeric, severityBadge, table, wide } from './blocks.js';
import { fixInWords, statusBadge, ticketLink } from './problem-status.js';

const nameColumn = (view, filters) =>
  wide('Leak', (leak) => [
    h('a', { href: view.link('leaks', { id: leak.signature, ...filters }) }, h('strong', simpleName(leak.leakingClass))),
    h('small', 'held by ', h('code', leak.reference)),
  ]);

const statusColumn = column('Status', (leak) =>
  h(
    'div.labels',
    leak.isNew ? badge('New', 'warn') : statusBadge(leak),
    leak.library && badge('Library'),
    ticketLink(leak, 'Ticket'),
  ),
);

/** Leak groups, in the order given. Their links carry `filters` over the page's own. */
export function leakTable(view, leaks, filters) {
  const top = highest(leaks.map((leak) => leak.sessions));
  return table(
    [
      nameColumn(view, filters),
      column('Harm', severityBadge),
      statusColumn,
      column('Pattern', (leak) => words(leak.pattern)),
      column('Sessions', (leak) => bar(leak.sessions / top, count(leak.sessions))),
      numeric('Installs', (leak) => count(leak.installs)),
      numeric('Retains', (leak) => bytes(leak.retainedBytes)),
      numeric('Since', (leak) => leak.firstVersion ?? MISSING),
    ],
    leaks,
  );
}

/** Resolved groups, and what has been found since. */
export const fixTable = (view, fixes) => table([nameColumn(view), statusColumn, wide('Found in', fixInWords)], fixes);
