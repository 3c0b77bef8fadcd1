// What grew between two heaps.
import { h } from '../core/dom.js';
import { bytes } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from './bars.js';
import { card, className, column, numeric, table, wide } from './blocks.js';

const NAMED_HOLDERS = 3;

const signed = (delta) => `${delta < 0 ? '−' : '+'}${bytes(Math.abs(delta))}`;

/** The fields that hold a retainer, one a line. */
export function holderNames({ heldBy, holders = [heldBy] }) {
  return [
    holders.slice(0, NAMED_HOLDERS).map((name, i) => [i > 0 && [h('br'), h('span.muted', 'and ')], className(name)]),
    holders.length > NAMED_HOLDERS && h('span.muted', ' and more'),
  ];
}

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
