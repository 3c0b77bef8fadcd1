// Where an app's notifications go, and how the last ones have fared.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { time } from '../core/format.js';
import { badge, card, column, disclosure, table, wide } from './blocks.js';
import { actionForm, field, menu, snippet, textBox } from './forms.js';
import { none, reloadable, removeButton } from './managed-list.js';

const FORMATS = new Map([
  ['slack', 'Slack'],
  ['json', 'Signed JSON'],
]);

export function webhooksCard(view) {
  const [list, reload] = reloadable(view, async (again) => {
    const { webhooks } = await view.get('webhooks');
    return webhooks.length ? webhooks.map((webhook) => item(view, webhook, again)) : none();
  });
  const add = async ({ url, format }) => {
    const { secret } = await send('POST', view.path('webhooks'), { url, format });
    form.reset();
    reload();
    return format === 'json' && [h('p', 'Copy its signing secret now. It is shown only once.'), snippet(secret)];
  };
  const form = actionForm(
    add,
    field('Address', textBox({ name: 'url', type: 'url', required: true, placeholder: 'https://hooks.slack.com/…' })),
    field('Format', menu({ name: 'format' }, [...FORMATS])),
    h('button', 'Add a webhook'),
  );
  return card(
    'Webhooks',
    "Each hears of incidents, failing releases, new and regressed leaks and causes of OOMs, and Play's limits.",
    list,
    form,
  );
}

function item(view, webhook, reload) {
  const history = h('div', deliveries(webhook));
  const test = async () => {
    const { id } = await send('POST', view.path('webhooks', webhook.id, 'test'));
    const sample = (found) => found?.deliveries.find((delivery) => delivery.id === id);
    const ask = async () => (await view.get('webhooks')).webhooks.find((found) => found.id === webhook.id);
    const tried = await view.poll(ask, (found) => sample(found)?.attempts !== 0);
    if (tried) fill(history, deliveries(tried));
    else reload();
  };
  const wording = {
    question: `Delete the webhook ${webhook.url}?`,
    consequence: 'Its messages that still wait are never sent.',
    yes: 'Delete',
  };
  const remove = removeButton(view, wording, () => send('DELETE', view.path('webhooks', webhook.id)), reload);
  return h(
    'div.webhook',
    h(
      'div',
      h('code', webhook.url),
      h('div.muted.small', `${FORMATS.get(webhook.format)}, with links to ${webhook.publicUrl}`),
    ),
    h('div.pair', actionForm(test, h('button', 'Send a test')), remove),
    history,
  );
}

function deliveries({ deliveries: all }) {
  const [last] = all;
  if (!last) return h('p.muted', 'Nothing has been sent yet.');
  const layout = [
    column('Time', (row) => time(row.createdAt)),
    wide('Message', (row) => row.title),
    wide('Outcome', outcome),
  ];
  return [
    h('p', { role: 'status' }, `The last message, ${time(last.createdAt)}: `, outcome(last)),
    all.length > 1 && disclosure(`The last ${all.length} messages`, table(layout, all)),
  ];
}

function outcome({ deliveredAt, nextAttemptAt, attempts, error }) {
  if (deliveredAt) return badge('Delivered', 'good');
  if (!attempts) return badge('Waiting');
  return [nextAttemptAt ? badge('Will be tried again', 'warn') : badge('Given up', 'bad'), ' ', error];
}
