import { h } from '../core/dom.js';
import { table, tableRows } from './blocks.js';
import { actionForm } from './forms.js';

/** A table of the list `name` in a paged answer. `ask` gets a further page, given the parameters that lead to it. */
export function pagedTable(layout, name, first, ask) {
  let page = first;
  const list = table(layout, page[name]);
  const loadMore = async () => {
    page = await ask({ from: page.from, to: page.to, cursor: page.next });
    const rows = tableRows(layout, page[name]);
    list.querySelector('tbody').append(...rows);
    rows[0]?.querySelector('a')?.focus();
    if (!page.next) more.remove();
  };
  const more = actionForm(loadMore, h('button.more', 'Load more'));
  if (page.next) list.append(more);
  return list;
}
