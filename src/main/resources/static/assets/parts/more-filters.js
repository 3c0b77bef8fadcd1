// A filter on any other dimension: first the dimension, then one of the values that the fleet has had.

import { fill, h } from '../core/dom.js';
import { eventually } from '../core/retry.js';
import { field, menu, options } from './forms.js';

const MOST_VALUES = 200;
const DIMENSIONS = [
  ['', 'Add a filter'],
  ['manufacturer', 'Maker'],
  ['model', 'Model'],
  ['apiLevel', 'API level'],
  ['ramTier', 'RAM'],
  ['build', 'Build'],
  ['process', 'Process'],
  ['environment', 'Environment'],
];

export function moreFilters(view, set) {
  const dimension = menu({ name: 'dimension', onchange: offerValues }, DIMENSIONS, '');
  const value = menu({ name: 'value', 'aria-label': 'Value', hidden: true, onchange: apply }, []);
  eventually(() => view.get('attributes', { from: 0 }), view.signal).then(({ keys }) =>
    dimension.append(...options(keys.map((key) => [`attribute.${key}`, `Attribute ${key}`]))),
  );

  async function offerValues() {
    const name = dimension.value;
    value.hidden = !name;
    if (!name) return;
    fill(value, options([['', 'Loading…']]));
    const choices = await valuesOf(view, name).catch(() => [['', 'The values could not be loaded']]);
    if (dimension.value === name) fill(value, options(choices));
  }

  function apply() {
    set(dimension.value, value.value);
    dimension.value = '';
    value.hidden = true;
    dimension.focus();
  }

  return field('More', h('span.pair', dimension, value));
}

/** The commonest first. */
async function valuesOf(view, dimension) {
  const { groups } = await view.get('oom-rate', { from: 0, groupBy: dimension, installs: false });
  const values = groups.toSorted((a, b) => b.sessions - a.sessions).map((group) => String(group[dimension]));
  return [['', 'Choose'], ...values.slice(0, MOST_VALUES).map((name) => [name, name])];
}
