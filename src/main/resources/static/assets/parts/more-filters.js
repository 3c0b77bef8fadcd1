// A filter on any other dimension: first the dimension, then one of the values that the fleet has had.

import { fill, h } from '../core/dom.js';
import { eventually } from '../core/retry.js';
import { parameterLabel, valueName } from '../core/wording.js';
import { field, menu, options } from './forms.js';

const MOST_VALUES = 200;
const DIMENSIONS = ['manufacturer', 'model', 'apiLevel', 'ramTier', 'build', 'process', 'environment'];

const labelled = (names) => names.map((name) => [name, parameterLabel(name)]);

export function moreFilters(view, set) {
  const dimension = menu({ name: 'dimension', onchange: offerValues }, [['', 'Add a filter'], ...labelled(DIMENSIONS)], '');
  const value = menu({ name: 'value', 'aria-label': 'Value', hidden: true, onchange: apply }, []);
  eventually(() => view.get('attributes', { from: 0 }), view.signal).then(({ keys }) =>
    dimension.append(...options(labelled(keys.map((key) => `attribute.${key}`)))),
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
    set({ [dimension.value]: value.value });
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
  return [['', 'Choose'], ...values.slice(0, MOST_VALUES).map((name) => [name, valueName(name)])];
}
