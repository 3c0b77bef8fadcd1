// A list that its page changes.
import { fill, h } from '../core/dom.js';
import { confirmed } from './confirmation.js';
import { loaded } from './states.js';

/** Like `loaded`, but `make` can be run again in place. Returns the element, and the function that does that. */
export function reloadable(view, make) {
  const holder = h('div.region', { tabindex: -1 });
  const reload = () => fill(holder, loaded(view, () => make(reload)));
  return [reload(), reload];
}

export const none = () => h('p.muted', 'There are none.');

/** A button for one row of a reloadable list. `wording` is that of `confirmed`. */
export function removeButton(view, wording, remove, reload) {
  const onclick = async () => {
    await confirmed(view, wording, remove);
    reload().focus({ preventScroll: true });
  };
  return h('button.quiet', { onclick }, wording.yes);
}
