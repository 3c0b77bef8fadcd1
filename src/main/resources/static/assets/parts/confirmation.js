// The question that comes before a change which can't be undone.
import { h } from '../core/dom.js';
import { actionForm, textBox } from './forms.js';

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
        typed && h('label.field.whole-row', h('span', `Type ${typed} to confirm`), textBox({ name: 'typed' })),
        h('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel'),
        h('button.danger', yes),
      ),
    );
    view.signal.addEventListener('abort', () => dialog.close());
    document.body.append(dialog);
    dialog.showModal();
  });
}
