import { h } from '../core/dom.js';
import { MISSING, bytes, count, simpleName, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from './bars.js';
import { badge, column, numeric, table, wide } from './blocks.js';

const TONES = { open: 'warn', regressed: 'bad', resolved: 'good' };

export const statusBadge = (leak) => badge(words(leak.status), TONES[leak.status]);

/** Leak groups, in the order given. */
export function leakTable(view, leaks) {
  const top = highest(leaks.map((leak) => leak.sessions));
  const name = (leak) => [
    h('a', { href: view.link('leaks', { id: leak.signature }) }, h('strong', simpleName(leak.leakingClass))),
    h('small', 'held by ', h('code', leak.reference)),
  ];
  return table(
    [
      wide('Leak', name),
      column('Status', (leak) => [statusBadge(leak), ' ', leak.library && badge('Library')]),
      column('Pattern', (leak) => words(leak.pattern)),
      column('Sessions', (leak) => bar(leak.sessions / top, count(leak.sessions))),
      numeric('Installs', (leak) => count(leak.installs)),
      numeric('Retains', (leak) => bytes(leak.retainedBytes)),
      numeric('Since', (leak) => leak.firstVersion ?? MISSING),
    ],
    leaks,
  );
}
