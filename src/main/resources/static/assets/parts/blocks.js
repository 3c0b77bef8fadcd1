// The building blocks of pages.
import { fill, h } from '../core/dom.js';
import { count, words } from '../core/format.js';

export const card = (title, hint, ...content) =>
  h('section.card', h('div.card-head', h('h2', title), hint && h('p.muted', hint)), content);

export const columns = (...cards) => h('div.columns', cards);

/** `tone` is good, warn or bad. */
export const badge = (text, tone) => h(tone ? `span.badge.${tone}` : 'span.badge', text);

export const severityBadge = ({ severity }) => badge(words(severity), { high: 'bad', medium: 'warn' }[severity]);

const pairs = (rows) =>
  rows.filter((row) => row && row[1] != null).map(([name, value]) => h('div', h('dt', name), h('dd', value)));

/** Pairs of a name and a value, one a line. Those without a value are left out. */
export const facts = (...rows) => h('dl.facts', pairs(rows));

/** The same, as a row of headline figures. */
export const tiles = (...rows) => h('dl.tiles', pairs(rows));

export const disclosure = (summary, ...content) => h('details', h('summary', summary), content);

/** The first `shown` items, and the rest behind a disclosure. `wrap` makes a list of some. */
export const folded = (items, shown, wrap) => [
  wrap(items.slice(0, shown)),
  items.length > shown && disclosure(`${count(items.length - shown)} more`, wrap(items.slice(shown))),
];

/** A class's or a field's name, with its package in the background. */
export function className(name) {
  const [prefix] = name.match(/^([a-z]\w*\.)*/);
  const breakable = prefix.split(/(?<=\.)/).map((part) => [part, h('wbr')]);
  return h('code', h('span.muted', breakable), name.slice(prefix.length));
}

export const column = (head, cell) => ({ head, cell, style: '' });
export const wide = (head, cell) => ({ head, cell, style: '.wide' });
export const numeric = (head, cell) => ({ head, cell, style: '.number' });

export const tableRows = (layout, rows) =>
  rows.map((row) =>
    h(
      'tr',
      layout.map(({ cell, style }) => h(`td${style}`, cell(row))),
    ),
  );

/** Past `shown` rows, a button offers the rest. */
export function table(layout, rows, shown = Infinity) {
  const body = h('tbody', { tabindex: -1 }, tableRows(layout, rows.slice(0, shown)));
  const head = h(
    'thead',
    h(
      'tr',
      layout.map(({ head, style }) => h(`th${style}`, { scope: 'col' }, head)),
    ),
  );
  const showAll = ({ target }) => {
    fill(body, tableRows(layout, rows)).focus({ preventScroll: true });
    target.remove();
  };
  return h(
    'div.table',
    h('div.scrolls', h('table', head, body)),
    rows.length > shown && h('button.more', { onclick: showAll }, `Show all ${count(rows.length)}`),
  );
}
