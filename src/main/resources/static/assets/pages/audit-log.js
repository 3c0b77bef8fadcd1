// Who changed what, in this app or in all.
import { get } from '../core/api.js';
import { h } from '../core/dom.js';
import { fullTime } from '../core/format.js';
import { isAdmin } from '../core/me.js';
import { link } from '../core/route.js';
import { badge, card, wide } from '../parts/blocks.js';
import { pagedTable } from '../parts/paged-table.js';
import { settingsTabs } from '../parts/settings-tabs.js';
import { empty, loaded, needsAdmin } from '../parts/states.js';

/** A call in words, by its method and its path below the app or the API. The first that matches holds. */
const CHANGES = [
  [/^POST apps$/, 'Added the app'],
  [/^DELETE apps\/[^/]+$/, 'Deleted the app'],
  [/^POST keys$/, 'Made an ingest key'],
  [/^DELETE keys\/(.{8})/, 'Revoked the ingest key'],
  [/^POST tokens$/, 'Made a token'],
  [/^DELETE tokens\/(.{8})/, 'Revoked the token'],
  [/^POST read-tokens$/, 'Made a read token'],
  [/^DELETE read-tokens\/(.{8})/, 'Revoked the read token'],
  [/^POST webhooks$/, 'Added a webhook'],
  [/^POST webhooks\/(.{8}).*\/test$/, 'Tested the webhook'],
  [/^DELETE webhooks\/(.{8})/, 'Deleted the webhook'],
  [/^(?:PUT|POST) mappings\/(.+)/, 'Uploaded a mapping for'],
  [/^DELETE mappings\/(.+)/, 'Deleted the mapping for'],
  [/^POST heap-dumps$/, 'Uploaded a heap dump'],
  [/^DELETE heap-dumps\/(.{8})/, 'Deleted the heap dump'],
  [/^POST logcat$/, 'Uploaded a log'],
  [/^PUT leaks\/([^/]{1,8}).*\/status$/, 'Triaged the leak'],
  [/^PUT oom-causes\/([^/]{1,8}).*\/status$/, 'Triaged the cause of OOMs'],
  [/^PUT sdk-settings$/, "Changed the SDK's settings"],
  [/^PUT rate-limit$/, 'Changed the rate limit'],
  [/^DELETE sessions\/(.+)/, 'Deleted the session'],
  [/^DELETE installs\//, 'Deleted an install'],
  [/^POST retention\/confirm$/, 'Let held data expire'],
];

/** What the log has in place of a value that may be secret. */
const WITHHELD = '…';

export const auditLog = {
  title: 'Changes',
  tab: 'settings',
  content: (view) => [
    settingsTabs(view, 'audit-log'),
    h('div.region.narrow', isAdmin(view.app) ? loaded(view, () => changes(view)) : needsAdmin('Seeing who changed what')),
  ],
};

async function changes(view) {
  const ofAll = isAdmin() && view.params.has('all');
  const ask = (params) => (ofAll ? get('audit-log', params, view.signal) : view.get('audit-log', params));
  const first = await ask();
  const href = link({ app: view.app, page: 'audit-log', params: { all: ofAll ? null : 'true' } });
  const layout = [wide('Newest first', (entry) => change(entry, ofAll))];
  return card(
    ofAll ? 'In all apps' : 'In this app',
    isAdmin() && h('a', { href }, ofAll ? 'Show only this app' : 'Show all apps, and deleted ones'),
    first.entries.length ? pagedTable(layout, 'entries', first, ask) : empty('No change is on record'),
  );
}

function change(entry, ofAll) {
  // A field's name becomes words, as fixedIn does "fixed in", and an id is as short as in the sentences.
  const details = Object.entries(entry.details)
    .filter(([, value]) => value !== entry.app && value !== WITHHELD)
    .map(([name, value]) => `${name.replace(/[A-Z]/g, ' $&').toLowerCase()}: ${name === 'id' ? value.slice(0, 8) : value}`);
  return [
    sentence(entry),
    !(entry.status < 400) && [' ', badge(entry.status ? 'Failed' : 'Not finished', 'warn')],
    h('div.small', details.join(' · ')),
    h('div.muted.small', [author(entry), fullTime(entry.at), ofAll && entry.app].filter(Boolean).join(' · ')),
  ];
}

function sentence({ method, path }) {
  const call = `${method} ${path.replace(/^\/api\/v1\/(apps\/[^/]+\/)?/, '')}`;
  const [pattern, words] = CHANGES.find(([candidate]) => candidate.test(call)) ?? [];
  if (!pattern) return h('code', call);
  const [, subject] = call.match(pattern);
  return [words, subject && [' ', h('code', decodeURIComponent(subject))]];
}

function author({ callerId, callerName }) {
  if (callerId.startsWith('person:')) return callerName ?? callerId;
  return callerId === 'admin-token' ? 'The admin token' : `The token ${callerName ?? callerId.slice(0, 8)}`;
}
