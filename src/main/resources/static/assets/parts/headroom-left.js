// A device class's utilization over the period, and what that leaves of its limit.
import { h } from '../core/dom.js';
import { ENOUGH_READINGS } from '../core/evidence.js';
import { count, percent, plural } from '../core/format.js';

const RANKS = ['p50', 'p90', 'p99'];

/** `group` is of `heap-utilization`. A class is named after its limit in MiB. */
export function headroomLeft(group) {
  if (group?.p50 == null) return null;
  const limit = parseInt(group.deviceClass, 10);
  const row = (name, cell) =>
    h('tr', h('th', { scope: 'row' }, name), RANKS.map((rank) => h('td.number', cell(group[rank]))));
  return h(
    'table.percentiles',
    group.snapshots < ENOUGH_READINGS && h('caption', `From only ${plural(group.snapshots, 'reading')}`),
    h('thead', h('tr', h('td'), RANKS.map((rank) => h('th.number', { scope: 'col' }, rank)))),
    h('tbody', row('In use', percent), limit > 0 && row('MiB left', (used) => count(limit * Math.max(0, 1 - used)))),
  );
}
