// Dropping in heap dumps, logcat files and R8 mappings.
import { h } from '../core/dom.js';
import { MIB } from '../core/format.js';
import { canMaintain } from '../core/me.js';
import { Upload, onUploadChange, uploads } from '../core/uploads.js';
import { TRIGGERS } from '../core/wording.js';
import { kindOf } from '../parts/file-kind.js';
import { field, menu, textBox } from '../parts/forms.js';
import { needsMaintainer } from '../parts/states.js';
import { uploadList } from '../parts/upload-list.js';

const TRIGGER_CHOICES = [['', 'Not known'], ...Object.entries(TRIGGERS)];

const hint = (text) => h('p.muted.small.whole-row', text);

export const upload = {
  title: 'Upload',
  lead: 'Analyse a heap dump, read the collections, OOMs and leaks in a logcat file, or store an R8 mapping.',
  content(view) {
    if (!canMaintain(view.app)) return needsMaintainer('Uploading a file');
    const send = (file, more) => {
      const values = Object.fromEntries(new FormData(form));
      return new Upload(view.app, file, () => destination(view, file, values, more));
    };
    const sendChosen = () => {
      const sent = form.reportValidity() ? [...picker.files].map((file) => send(file)) : [];
      // So that choosing the same file again is a change.
      picker.value = '';
      if (sent.length === 1) openIfDump(view, sent[0]);
    };
    const picker = h('input', { type: 'file', multiple: true, onchange: sendChosen });
    const form = h(
      'form.fields',
      { onsubmit: (event) => event.preventDefault() },
      field('App version', textBox({ name: 'appVersion', placeholder: '8.4.1' })),
      field('Build', textBox({ name: 'build', placeholder: '84100' })),
      field('Heap limit in MiB', textBox({ name: 'limit', type: 'number', min: 1, placeholder: '256' })),
      hint('Only a mapping needs its version. For other files the version picks the mapping, and the limit gives the class.'),
      field('Why a dump was taken', menu({ name: 'trigger' }, TRIGGER_CHOICES, view.params.get('trigger'))),
      field("A dump's session id", textBox({ name: 'sessionId' })),
      hint('A dump counts among the causes of deaths if an OOM or the limiter triggered it, or its session died of a full heap.'),
      dropZone(picker),
    );
    return [h('section.card', form), uploadList(view, send)];
  },
};

/** The file input covers the whole zone, so the browser itself takes a drop, a click or a key. */
function dropZone(picker) {
  const over = (isOver) => () => zone.classList.toggle('over', isOver);
  const zone = h(
    'label.drop',
    { ondragenter: over(true), ondragleave: over(false), ondrop: over(false) },
    h('strong', 'Drop files here, or choose them'),
    h('span.muted', 'Heap dumps, Perfetto heap graphs, logcat files or mappings, plain or gzipped'),
    picker,
  );
  return zone;
}

async function destination(view, file, values, more) {
  if (!file.size) throw new Error('The file is empty.');
  const kind = await kindOf(file);
  const given = (name) => values[name].trim() || null;
  const [appVersion, build, trigger, sessionId] = ['appVersion', 'build', 'trigger', 'sessionId'].map(given);
  if (kind === 'mapping') {
    if (!appVersion) throw new Error('This is an R8 mapping. Give its app version above, and try again.');
    return { kind, path: view.path('mappings', appVersion), params: { build, ...more } };
  }
  const params = { appVersion, growthLimitBytes: values.limit ? values.limit * MIB : null };
  return kind === 'dump'
    ? { kind, path: view.path('heap-dumps'), params: { ...params, build, trigger, sessionId } }
    : { kind, path: view.path('logcat'), params: { ...params, zone: Intl.DateTimeFormat().resolvedOptions().timeZone } };
}

/** Who waits here for a single dump wants its analysis next, unless another file has been added since. */
function openIfDump(view, sent) {
  const open = () => {
    if (sent.kind === 'dump' && sent.state === 'done' && uploads().at(-1) === sent)
      location.assign(view.link('heap-dumps', { id: sent.answer.id }));
  };
  onUploadChange(open, view.signal);
}
