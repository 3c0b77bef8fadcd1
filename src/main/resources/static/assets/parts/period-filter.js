// The menu of periods, whose last choice takes any two times.
import { h } from '../core/dom.js';
import { DEFAULT_RANGE, HOUR, lengthOf } from '../core/period.js';
import { instantOf, rangeName } from '../core/wording.js';
import { field, menu } from './forms.js';

const CUSTOM = 'custom';
const RANGES = ['6h', '24h', '3d', '7d', '14d', '30d', '90d'];

/** `set` takes the parameters that change. */
export function periodFilter(params, set) {
  const range = params.get('range') ?? DEFAULT_RANGE;
  const isCustom = params.has('from') || params.has('to');
  const ranges = RANGES.includes(range) ? RANGES : [...RANGES, range];
  const choices = [...ranges.map((name) => [name, rangeName(name)]), [CUSTOM, 'Choose times…']];
  const from = timeBox('from', params.get('from'), { required: true });
  const to = timeBox('to', params.get('to'), { title: 'Leave it empty for now' });
  const apply = (event) => {
    event.preventDefault();
    set({ range: null, from: `${from.value}Z`, to: to.value && `${to.value}Z` });
  };
  const times = h(
    'form.period',
    { onsubmit: apply },
    field('From (UTC)', from),
    field('To (UTC)', to),
    h('button', 'Apply'),
  );
  const onchange = ({ target: { value } }) => {
    if (value !== CUSTOM) {
      times.remove();
      return set({ range: value, from: null, to: null });
    }
    period.after(times);
    // The service counts in whole hours.
    const nextHour = Math.ceil(Date.now() / HOUR) * HOUR;
    from.value ||= asBoxValue(nextHour - lengthOf(DEFAULT_RANGE));
    to.value ||= asBoxValue(nextHour);
  };
  const period = field('Period', menu({ name: 'range', onchange }, choices, isCustom ? CUSTOM : range));
  return [period, isCustom && times];
}

/** As in `2027-01-02T15:00`. An invalid date has no JSON, and leaves the box empty. */
const asBoxValue = (millis) => new Date(millis).toJSON()?.slice(0, 16);

const timeBox = (name, given, more) =>
  h('input', { type: 'datetime-local', name, value: given && asBoxValue(instantOf(given)), ...more });
