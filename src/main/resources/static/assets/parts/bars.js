// Small figures drawn in CSS. Each stands beside its number, so screen readers skip it.
import { h } from '../core/dom.js';
import { percent } from '../core/format.js';

const place = (share) => `${Math.max(0, Math.min(1, share || 0)) * 100}%`;

export const bar = (share, label, tone = 'plain') =>
  h('div.measured', h(`span.meter.${tone}`, { 'aria-hidden': 'true', '--to': place(share) }), h('span', label));

export const utilizationBar = (share) =>
  share == null ? percent(share) : bar(share, percent(share), share > 0.95 ? 'bad' : share > 0.8 ? 'warn' : 'plain');

export const ofLimit = (share) => share != null && h('small', `${percent(share)} of the limit`);

/** An estimate within its interval, all as shares of the track. `mark` is a line to compare with. */
export const interval = ({ low, value, high, mark, tone = 'plain' }) =>
  h(
    `span.interval.${tone}`,
    { 'aria-hidden': 'true', '--from': place(low), '--to': place(high) },
    mark != null && h('i.mark', { '--at': place(mark) }),
    value != null && h('i.dot', { '--at': place(value) }),
  );
