// Deleting an install's data, or the whole app.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { plural } from '../core/format.js';
import { card } from './blocks.js';
import { confirmed } from './confirmation.js';
import { field, textBox } from './forms.js';

export function deleteInstallCard(view) {
  const id = textBox({ name: 'installId', required: true, pattern: '.*\\S.*' });
  const outcome = h('div.outcome', { 'aria-live': 'polite' });
  const onsubmit = async (event) => {
    event.preventDefault();
    const installId = id.value.trim();
    const wording = {
      question: `Delete the install ${installId}?`,
      consequence: "Its sessions, events and heap dumps go for good. The fleet's anonymous figures stay.",
      yes: 'Delete the install',
    };
    const { sessions, heapDumps } = await confirmed(view, wording, () => send('DELETE', view.path('installs', installId)));
    fill(
      outcome,
      sessions + heapDumps
        ? h('p.notice.good', `Deleted ${plural(sessions, 'session')} and ${plural(heapDumps, 'heap dump')} of ${installId}.`)
        : h('p.notice', `Nothing is stored of the install ${installId}.`),
    );
  };
  return card(
    'Delete an install',
    'For a user who asks to have their data erased.',
    h('form.fields', { onsubmit }, field('Install id', id), h('button', 'Delete an install…'), outcome),
  );
}

export function deleteAppCard(view) {
  const onclick = async () => {
    const wording = {
      question: `Delete ${view.app}?`,
      consequence: 'Its keys, tokens and webhooks stop working, and all its data goes for good.',
      yes: 'Delete the app',
      typed: view.app,
    };
    await confirmed(view, wording, () => send('DELETE', view.path()));
    location.replace('#');
  };
  return card('Delete this app', 'With all that it has ever sent.', h('p', h('button', { onclick }, 'Delete this app…')));
}
