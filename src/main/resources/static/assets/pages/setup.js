// From an empty install to a first session: an app, its ingest key, and a command that uses it.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { keep, kept } from '../core/kept.js';
import { isAdmin } from '../core/me.js';
import { link } from '../core/route.js';
import { card } from '../parts/blocks.js';
import { actionForm, field, snippet, textBox } from '../parts/forms.js';
import { needsAdmin, problem, troubleNotice } from '../parts/states.js';

/** The service shows a key only once, so the tab keeps the newest, with the session that tries it, until it is hidden. */
const trialName = (app) => `trial of ${app}`;

const keepKey = (app, key) => keep(trialName(app), { key, madeAt: Date.now() });

export const newApp = {
  title: 'Add an app',
  lead: 'Each app has its own telemetry and its own ingest keys.',
  content() {
    if (!isAdmin()) return needsAdmin('Adding an app');
    const create = async ({ id }) => {
      const app = await send('POST', 'apps', { id: id.trim() });
      keepKey(app.id, app.ingestKey);
      location.assign(link({ app: app.id, page: 'setup' }));
    };
    const id = textBox({ name: 'id', placeholder: 'com.example.shop', required: true, autofocus: true });
    const form = actionForm(create, field('Application id', id), h('button.primary', 'Create app'));
    return h('div.region.narrow', card('Name it', 'Its Android application id is a good name.', form));
  },
};

export const setup = {
  title: 'Set-up',
  lead: 'An app sends its telemetry with an ingest key.',
  content(view) {
    if (!isAdmin(view.app)) return needsAdmin('Making a key or adding an app');
    const steps = h('div.region.narrow');
    const showSteps = () => {
      const trial = kept(trialName(view.app));
      fill(
        steps,
        trial ? keyCards(view, trial, hideKey) : keyMaker(view, makeKey),
        card('Another app', null, h('p', h('a', { href: link({ page: 'new' }) }, 'Add an app'))),
      );
    };
    const makeKey = async () => {
      keepKey(view.app, (await send('POST', view.path('keys'), {})).secret);
      showSteps();
      steps.querySelector('button').focus();
    };
    const hideKey = () => {
      keep(trialName(view.app), undefined);
      showSteps();
    };
    showSteps();
    return steps;
  },
};

const keyMaker = (view, makeKey) =>
  card(
    `Connect ${view.app}`,
    'A key is shown only in the tab that made it. Earlier keys keep working.',
    actionForm(makeKey, h('button.primary', 'Make an ingest key')),
  );

function keyCards(view, { key, madeAt }, hideKey) {
  const sessionId = `trial-${madeAt}`;
  return [
    card(
      `The ingest key of ${view.app}`,
      'Copy it now. It writes telemetry and reads nothing, so it may ship inside the app.',
      snippet(key),
      h(
        'p.labels',
        h('button', { onclick: hideKey }, 'Hide the key'),
        h('span.muted', 'Until then, it stays here for as long as this tab is open.'),
      ),
    ),
    card(
      'Try it',
      "This posts one made-up session. Like that of a debug build, it joins none of the fleet's figures.",
      snippet(curl(key, sessionId, madeAt)),
      arrival(view, sessionId),
    ),
    card(
      'Then add the SDK',
      null,
      h('p', 'Give it this address and the key. ', h('code', 'docs/android.md'), ' has the steps.'),
      snippet(location.origin),
    ),
    card(
      'Or start with a file',
      'That needs no key and no SDK.',
      h('p', h('a', { href: view.link('upload') }, 'Upload a heap dump or a log')),
    ),
  ];
}

function arrival(view, id) {
  const [trouble, onTrouble] = troubleNotice();
  const status = h('div.region', h('p.waiting', { role: 'status' }, 'Waiting for that session…'), trouble);
  // No filter that this page was given may hide it.
  const href = link({ app: view.app, page: 'sessions', id });
  const isOver = ({ sessions }) => sessions.length > 0 || !status.isConnected;
  view
    .poll(() => view.get('sessions', { installId: id, from: 0 }), isOver, onTrouble)
    .then(
      () => fill(status, h('p.notice.good', { role: 'status' }, 'It arrived. ', h('a', { href }, 'See the session'))),
      (error) => fill(status, problem(error.message)),
    );
  return status;
}

/** With `sentAt`, the service moves the times to when the line is run, whatever this browser's clock says. */
const curl = (key, id, now) => `curl ${location.origin}/api/v1/batches \\
  -H 'Authorization: Bearer ${key}' \\
  -H 'Content-Type: application/json' -d '{
  "batchId": "${id}", "sentAt": ${now},
  "app": {"version": "0.0.0", "environment": "trial"},
  "device": {"installId": "${id}"},
  "session": {"id": "${id}", "startedAt": ${now},
              "growthLimitBytes": 268435456},
  "heapSnapshots": [{"at": ${now}, "usedBytes": 134217728}]
}'`;
