// What grew between two heaps.
import { h } from '../core/dom.js';
import { bytes } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from './bars.js';
import { card, column, numeric, table, wide } from './blocks.js';
import { holderNames } from './paths.js';

const signed = (delta) => `${delta < 0 ? '−' : '+'}${bytes(Math.abs(delta))}`;

export function growthCard(before, after, growth) {
  const top = highest(growth.map((change) => Math.abs(change.deltaBytes)));
  const layout = [
    wide('Held by', (change) => [holderNames(change), h('small', change.className)]),
    column('Change', ({ deltaBytes }) =>
      bar(Math.abs(deltaBytes) / top, signed(deltaBytes), deltaBytes > 0 ? 'bad' : 'good'),
    ),
    numeric('Before', (change) => bytes(change.baselineBytes || null)),
    numeric('After', (change) => bytes(change.retainedBytes || null)),
  ];
  return card(
    'Growth',
    `The reachable heap went from ${bytes(before)} to ${bytes(after)}: ${signed(after - before)}.`,
    growth.length ? table(layout, growth, 12) : h('p.muted', 'No retainer has changed.'),
  );
}
