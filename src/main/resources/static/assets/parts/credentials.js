// Making, listing and revoking keys and tokens.
import { get, send } from '../core/api.js';
import { h } from '../core/dom.js';
import { time, words } from '../core/format.js';
import { card, numeric, table, wide } from './blocks.js';
import { actionForm, field, menu, snippet, textBox } from './forms.js';
import { none, reloadable, removeButton } from './managed-list.js';

const ROLES = [
  ['viewer', 'Viewer'],
  ['maintainer', 'Maintainer'],
];

export const keysCard = (view) =>
  credentialsCard(view, {
    title: 'Ingest keys',
    hint: 'A key writes telemetry and reads nothing, so it may ship inside the app.',
    noun: 'key',
    path: view.path('keys'),
    list: 'keys',
    loss: 'The releases that ship with it can no longer report.',
  });

export const tokensCard = (view) =>
  credentialsCard(view, {
    title: 'Tokens for this app',
    hint: 'A viewer reads. A maintainer also uploads and triages.',
    noun: 'token',
    path: view.path('tokens'),
    list: 'tokens',
    hasRoles: true,
    loss: 'Whoever uses it is signed out.',
  });

export const readTokensCard = (view) =>
  credentialsCard(view, {
    title: 'Read tokens',
    hint: 'Each views every app, as Prometheus needs to.',
    noun: 'read token',
    path: 'read-tokens',
    list: 'readTokens',
    loss: 'Whoever uses it can no longer read any app.',
  });

function credentialsCard(view, kind) {
  const [list, reload] = reloadable(view, async (again) => {
    const rows = (await get(kind.path, {}, view.signal))[kind.list];
    return rows.length ? table(layout(view, kind, again), rows, 10) : none();
  });
  const create = async ({ name, role }) => {
    const { secret } = await send('POST', kind.path, { name: name.trim() || null, role });
    form.reset();
    reload();
    return [h('p', `Copy the new ${kind.noun} now. It is shown only once.`), snippet(secret)];
  };
  const form = actionForm(
    create,
    field('Name (optional)', textBox({ name: 'name' })),
    kind.hasRoles && field('Role', menu({ name: 'role' }, ROLES)),
    h('button', `Make a ${kind.noun}`),
  );
  return card(kind.title, kind.hint, list, form);
}

function layout(view, kind, reload) {
  const revoke = ({ id, lastFour }) =>
    removeButton(
      view,
      { question: `Revoke the ${kind.noun} that ends in ${lastFour}?`, consequence: kind.loss, yes: 'Revoke' },
      () => send('DELETE', `${kind.path}/${id}`),
      reload,
    );
  const about = (row) => [
    row.name && `${row.name} `,
    h('code', `…${row.lastFour}`),
    h('div.muted.small', row.role ? `${words(row.role)}, made ` : 'Made ', time(row.createdAt)),
  ];
  return [wide(words(kind.noun), about), numeric('Action', revoke)];
}
