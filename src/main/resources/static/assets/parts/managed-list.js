// A list that its page changes, and the question that comes before a change which can't be undone.
import { fill, h } from '../core/dom.js';
import { actionForm } from './forms.js';
import { loaded } from './states.js';

/** Like `loaded`, but `make` can be run again in place. Returns the element, and the function that does that. */
export function reloadable(view, make) {
  const holder = h('div.region', { tabindex: -1 });
  const reload = () => fill(holder, loaded(view, () => make(reload)));
  return [reload(), reload];
}

/**
 * Asks in a dialog, and runs `act` on a yes. A failure is shown there. Resolves once `act` has worked, to what it
 * gave, and never after a no. `typed` is a text that must be typed first.
 */
export function confirmed(view, { question, consequence, yes, typed }, act) {
  return new Promise((resolve) => {
    const submit = async (values) => {
      if (typed && values.typed.trim() !== typed) throw new Error(`Type ${typed} to go on.`);
      const result = await act();
      dialog.close();
      resolve(result);
    };
    const dialog = h(
      'dialog.card',
      { 'aria-label': question, onclose: () => dialog.remove() },
      h('h2', question),
      h('p', consequence),
      actionForm(
        submit,
        typed && h('label.field.whole-row', h('span', `Type ${typed} to confirm`), h('input', { name: 'typed', autocomplete: 'off' })),
        h('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel'),
        h('button.danger', yes),
      ),
    );
    view.signal.addEventListener('abort', () => dialog.close());
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** A button for one row of a reloadable list. `wording` is that of `confirmed`. */
export function removeButton(view, wording, remove, reload) {
  const onclick = async () => {
    await confirmed(view, wording, remove);
    reload().focus({ preventScroll: true });
  };
  return h('button.quiet', { onclick }, wording.yes);
}
