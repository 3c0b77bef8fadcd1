// Controls.
import { fill, h } from '../core/dom.js';
import { problem } from './states.js';

export const field = (label, control) => h('label.field', h('span', label), control);

/** `choices` are pairs of a value and its label. */
export const menu = (attributes, choices, chosen) => h('select', attributes, options(choices, chosen));

export const options = (choices, chosen) =>
  choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label));

export const textBox = (attributes) => h('input', { autocomplete: 'off', spellcheck: 'false', ...attributes });

/** A form that runs `act` with its values, once at a time, and shows what it resolves to or why it failed. */
export function actionForm(act, ...controls) {
  const outcome = h('div.outcome', { 'aria-live': 'polite' });
  const submit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    fill(outcome);
    try {
      fill(outcome, await act(Object.fromEntries(new FormData(form))));
    } catch (error) {
      fill(outcome, problem(error.message));
    }
    form.ariaBusy = null;
  };
  const form = h('form.fields', { onsubmit: submit }, controls, outcome);
  return form;
}

/** Text to paste elsewhere. Browsers offer the clipboard only over HTTPS and on localhost, so it is also selected. */
export function snippet(text) {
  const code = h('pre', text);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    target.textContent = copied ? 'Copied' : 'Selected';
  };
  return h('div.snippet', code, h('button', { type: 'button', onclick: copy, 'aria-live': 'polite' }, 'Copy'));
}
