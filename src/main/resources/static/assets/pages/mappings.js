// The R8 mappings that are stored, the builds that lack one, and uploading one.
import { send } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, time } from '../core/format.js';
import { canMaintain, isAdmin } from '../core/me.js';
import { queryString } from '../core/route.js';
import { Upload, onUploadChange, uploads } from '../core/uploads.js';
import { card, numeric, table, wide } from '../parts/blocks.js';
import { field, textBox } from '../parts/forms.js';
import { none, reloadable, removeButton } from '../parts/managed-list.js';
import { settingsTabs } from '../parts/settings-tabs.js';
import { needsMaintainer } from '../parts/states.js';
import { uploadList } from '../parts/upload-list.js';

const name = ({ version, build }) => (build ? `${version}, build ${build}` : version);

export const mappings = {
  title: 'Mappings',
  tab: 'settings',
  content(view) {
    const uploader = canMaintain(view.app) ? uploadCard(view) : null;
    const [lists, reload] = reloadable(view, async (again) => {
      const [{ builds }, stored] = await Promise.all([view.get('unmapped-builds'), view.get('mappings')]);
      return [unmappedCard(builds, uploader?.choose), storedCard(view, stored.mappings, again)];
    });
    whenStored(view, reload);
    return [
      settingsTabs(view, 'mappings'),
      h('div.region.narrow', uploader?.element ?? needsMaintainer('Uploading a mapping'), lists),
    ];
  },
};

/** `choose` fills in a build, and asks for its file. */
function uploadCard(view) {
  const version = textBox({ name: 'version', placeholder: '8.4.1', required: true });
  const build = textBox({ name: 'build', placeholder: '84100' });
  const picker = h('input', { type: 'file', name: 'file', required: true });
  const sendFile = (file, more) => {
    const [appVersion, params] = [version.value.trim(), { build: build.value.trim() || null, ...more }];
    new Upload(view.app, file, () => {
      if (!appVersion) throw new Error('Give its app version above, and try again.');
      return { kind: 'mapping', path: view.path('mappings', appVersion), params };
    });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    sendFile(picker.files[0]);
    picker.value = '';
  };
  const form = h(
    'form.fields',
    { onsubmit },
    field('App version', version),
    field('Build (optional)', build),
    field('mapping.txt, plain or gzipped', picker),
    h('button.primary', 'Upload'),
  );
  const choose = (row) => {
    version.value = row.version;
    build.value = row.build ?? '';
    picker.focus();
  };
  const hint = 'Without a build, it serves every build of the version.';
  return { choose, element: [card('Upload a mapping', hint, form), uploadList(view, sendFile)] };
}

function whenStored(view, reload) {
  const stored = () => uploads().filter((one) => one.kind === 'mapping' && one.state === 'done').length;
  let known = stored();
  const check = () => {
    if (stored() > known) reload();
    known = stored();
  };
  onUploadChange(check, view.signal);
}

function unmappedCard(builds, choose) {
  const layout = [
    wide('Version', (row) => [name(row), h('div.muted.small', `Last report ${time(row.lastAt)}`)]),
    numeric('Reports', (row) => count(row.reports)),
    choose && numeric('Action', (row) => h('button.quiet', { onclick: () => choose(row) }, 'Add')),
  ];
  return card(
    'Builds without a mapping',
    'These sent stacks or leak traces in the last 30 days. A build that R8 did not rename needs none.',
    builds.length ? table(layout.filter(Boolean), builds, 10) : none(),
  );
}

function storedCard(view, stored, reload) {
  const remove = (row) =>
    removeButton(
      view,
      {
        question: `Delete the mapping of ${name(row)}?`,
        consequence: 'Its reports are grouped again without it.',
        yes: 'Delete',
      },
      () => send('DELETE', view.path('mappings', row.version) + queryString({ build: row.build })),
      reload,
    );
  const layout = [
    wide('Version', (row) => [name(row), h('div.muted.small', `Uploaded ${time(row.uploadedAt)}`)]),
    numeric('Classes', (row) => count(row.classes)),
    isAdmin(view.app) && numeric('Action', remove),
  ];
  return card(
    'Stored mappings',
    null,
    stored.length ? table(layout.filter(Boolean), stored, 10) : none(),
  );
}
