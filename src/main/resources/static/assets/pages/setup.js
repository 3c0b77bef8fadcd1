// From an empty install to a first session: an app, its ingest key, and a command that uses it.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { link } from '../core/route.js';
import { isAdmin } from '../core/me.js';
import { View } from '../core/view.js';
import { card } from '../parts/blocks.js';
import { actionForm, field, snippet, textBox } from '../parts/forms.js';
import { needsAdmin, problem } from '../parts/states.js';

export const newApp = {
  title: 'Add an app',
  lead: 'Each app has its own telemetry and its own ingest keys.',
  content(view) {
    if (!isAdmin()) return needsAdmin('Adding an app');
    const steps = h('div.region.narrow');
    const create = async ({ id }) => {
      const app = await send('POST', 'apps', { id: id.trim() });
      showKey(steps, new View({ app: app.id, params: view.params }, view.signal), app.ingestKey);
    };
    const id = textBox({ name: 'id', placeholder: 'com.example.shop', required: true, autofocus: true });
    const form = actionForm(create, field('Application id', id), h('button.primary', 'Create app'));
    return fill(steps, card('Name it', 'Its Android application id is a good name.', form));
  },
};

export const setup = {
  title: 'Set-up',
  lead: 'An app sends its telemetry with an ingest key.',
  content(view) {
    if (!isAdmin(view.app)) return needsAdmin('Making a key or adding an app');
    const steps = h('div.region.narrow');
    const create = async () => showKey(steps, view, (await send('POST', view.path('keys'), {})).secret);
    return fill(
      steps,
      card(
        `Connect ${view.app}`,
        'A key is shown only once. Earlier keys keep working.',
        actionForm(create, h('button.primary', 'Make an ingest key')),
      ),
      card('Another app', null, h('p', h('a', { href: link({ page: 'new' }) }, 'Add an app'))),
    );
  },
};

function showKey(steps, view, key) {
  const now = Date.now();
  const installId = `trial-${now}`;
  const arrival = h('p.waiting', { role: 'status' }, 'Waiting for that session…');
  fill(
    steps,
    card(
      `The ingest key of ${view.app}`,
      'Copy it now. It writes telemetry and reads nothing, so it may ship inside the app.',
      snippet(key),
    ),
    card(
      'Try it',
      "This posts one made-up session. Like that of a debug build, it joins none of the fleet's figures.",
      snippet(curl(key, installId, now)),
      arrival,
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
  );
  steps.querySelector('button').focus();
  view
    .poll(
      () => view.get('sessions', { installId }),
      (found) => found.sessions.length > 0,
    )
    .then(
      () =>
        arrival.replaceWith(
          h(
            'p.notice.good',
            { role: 'status' },
            'It arrived. ',
            h('a', { href: view.link('sessions') }, 'See the session'),
          ),
        ),
      (error) => arrival.replaceWith(problem(error.message)),
    );
}

const curl = (key, id, now) => `curl ${location.origin}/api/v1/batches \\
  -H 'Authorization: Bearer ${key}' \\
  -H 'Content-Type: application/json' -d '{
  "batchId": "${id}",
  "app": {"version": "0.0.0", "environment": "trial"},
  "device": {"installId": "${id}"},
  "session": {"id": "${id}", "startedAt": ${now},
              "growthLimitBytes": 268435456},
  "heapSnapshots": [{"at": ${now}, "usedBytes": 134217728}]
}'`;
