// The filter bar. Its only state is the address.
import { fill, h } from '../core/dom.js';
import { percent, words } from '../core/format.js';
import { distinct, naturally } from '../core/lists.js';
import { eventually } from '../core/retry.js';
import { currentRoute, link } from '../core/route.js';
import { ENDINGS, ORIGINS, parameterInWords, parameterLabel, valueName } from '../core/wording.js';
import { field, menu, options, textBox } from './forms.js';
import { moreFilters } from './more-filters.js';
import { periodFilter } from './period-filter.js';

const ALL = ['', 'All'];
const ANY = ['', 'Any'];
const versions = (fleet) => fleet.versions.toReversed();

/** A filter is a menu of `choices`, to which `more` adds what the fleet has, or else a text box. */
const FILTERS = {
  deviceClass: { choices: [ALL], more: (fleet) => fleet.classes },
  appVersion: { choices: [ALL], more: versions },
  baseline: { choices: [], more: versions },
  candidate: { choices: [], more: versions },
  state: {
    choices: [['', 'All but cached'], ...['foreground', 'service', 'background', 'cached'].map((state) => [state, words(state)])],
  },
  table: {
    choices: [
      ['', 'As set up'],
      ['app', 'Apps'],
      ['game', 'Games'],
    ],
  },
  ending: { choices: [ANY, ...Object.entries(ENDINGS)] },
  minPeak: { choices: [ANY, ...[0.5, 0.8, 0.95].map((share) => [String(share), `${percent(share)} or more`])] },
  origin: { choices: [ALL, ...Object.entries(ORIGINS)] },
  installId: {},
  session: {},
};

export const FLEET_FILTERS = ['range', 'deviceClass', 'appVersion'];

/** The versions and device classes that the app has had, in ascending order. */
async function fleetOf(view) {
  // The Releases page may compare builds or arms in place of versions.
  const by = view.params.get('by') ?? 'appVersion';
  const ever = { from: 0, groupBy: `${by},deviceClass,environment`, installs: false };
  const { groups } = await view.get('oom-rate', ever);
  const values = (dimension) => distinct(groups.map((group) => group[dimension]));
  // The service sorts by version first, so only the classes are out of order.
  return { versions: values(by), classes: values('deviceClass').sort(naturally) };
}

/** `ownParameters(view)` names those that the page sees to itself, which therefore get no chip. */
export function filterBar(view, names, onChange, ownParameters = () => []) {
  const controlled = [...names, ...ownParameters(view), ...(names.includes('range') ? ['from', 'to'] : [])];
  // Without it the menus are short. The page's own requests report the trouble.
  const fleet = names.some((name) => FILTERS[name]?.more) ? eventually(() => fleetOf(view), view.signal) : null;
  const chips = h('div.chips');
  const set = (changes) => {
    const route = currentRoute();
    for (const [name, value] of Object.entries(changes)) {
      route.params.delete(name);
      if (value) route.params.set(name, value);
    }
    history.pushState(null, '', link(route));
    fill(chips, extras(route, controlled));
    onChange();
  };
  fill(chips, extras(currentRoute(), controlled));
  const controls = names.map((name) =>
    name === 'range' ? periodFilter(view.params, set) : field(parameterLabel(name), control(name, view.params, fleet, set)),
  );
  return h('div.filters', { role: 'search', 'aria-label': 'Filters' }, controls, moreFilters(view, set), chips);
}

function control(name, params, fleet, set) {
  const { choices, more } = FILTERS[name];
  const value = params.getAll(name).join(', ');
  const onchange = (event) => set({ [name]: event.target.value.trim() });
  if (!choices) return textBox({ name, value, onchange, type: 'search' });
  // An address may hold a value that the menu does not.
  const including = (known, chosen) =>
    known.some(([choice]) => choice === chosen) ? known : [...known, [chosen, valueName(chosen)]];
  const select = menu({ name, onchange }, including(choices, value), value);
  if (!more) return select;
  fleet.then((found) => {
    const all = [...choices, ...more(found).map((choice) => [choice, valueName(choice)])];
    fill(select, options(including(all, select.value), select.value));
  });
  return select;
}

/** Parameters that have no control here, as links that take them away. */
function extras(route, names) {
  return [...route.params]
    .filter(([name]) => !names.includes(name))
    .map(([name, value]) => {
      const params = new URLSearchParams(route.params);
      params.delete(name, value);
      // A group of OOMs is a place within a kind, and means nothing without it.
      if (name === 'oomKind') ['oomScreen', 'oomStack'].forEach((place) => params.delete(place));
      const label = parameterInWords(name, value);
      const href = link({ ...route, params });
      return h('a.chip', { href, 'aria-label': `Remove the filter ${label}` }, h('span', label), '×');
    });
}
