// Dropping in a heap dump or a logcat file.
import { upload as post } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { MIB, bytes, percent } from '../core/format.js';
import { canMaintain } from '../core/me.js';
import { actionForm, field, textBox } from '../parts/forms.js';
import { isHeapDump } from '../parts/heap-dump-file.js';
import { logcatSummary } from '../parts/logcat-summary.js';
import { needsMaintainer } from '../parts/states.js';

export const upload = {
  title: 'Upload',
  lead: 'Analyse a heap dump, or read the collections, OOMs and leaks in a logcat file.',
  content(view) {
    if (!canMaintain(view.app)) return needsMaintainer('Uploading a file');
    const progress = h('div.progress');
    const result = h('div.region');
    const start = () => {
      form.requestSubmit();
      // So that choosing the same file again is a change.
      picker.value = '';
    };
    const picker = h('input', { type: 'file', name: 'file', required: true, onchange: start });
    const form = actionForm(
      async (values) => {
        fill(result);
        try {
          fill(result, await analyse(view, values, progress));
        } finally {
          fill(progress);
        }
      },
      field('App version (optional)', textBox({ name: 'appVersion', placeholder: '8.4.1' })),
      field('Heap limit in MiB (optional)', textBox({ name: 'limit', type: 'number', min: 1, placeholder: '256' })),
      h(
        'p.muted.small',
        'The version picks the R8 mapping. The limit gives the device class, which a dump does not tell.',
      ),
      dropZone(picker),
      progress,
    );
    return [h('section.card', form), result];
  },
};

/** The file input covers the whole zone, so the browser itself takes a drop, a click or a key. */
function dropZone(picker) {
  const over = (isOver) => () => zone.classList.toggle('over', isOver);
  const zone = h(
    'label.drop',
    { ondragenter: over(true), ondragleave: over(false), ondrop: over(false) },
    h('strong', 'Drop a file here, or choose one'),
    h('span.muted', 'A heap dump, a Perfetto heap graph or a logcat file, plain or gzipped'),
    picker,
  );
  return zone;
}

async function analyse(view, { file, appVersion, limit }, progress) {
  const cancel = new AbortController();
  view.signal.addEventListener('abort', () => cancel.abort());
  const meter = h('progress', { value: 0, 'aria-label': 'Upload' });
  const status = h('span', `Sending ${file.name}`);
  fill(progress, meter, status, h('button', { type: 'button', onclick: () => cancel.abort() }, 'Cancel'));
  const onProgress = (share) => {
    if (share < 1) meter.value = share;
    else meter.removeAttribute('value');
    status.textContent =
      share < 1 ? `Sending ${file.name}: ${percent(share)} of ${bytes(file.size)}` : `Reading ${file.name}…`;
  };
  const params = { appVersion: appVersion.trim() || null, growthLimitBytes: limit ? limit * MIB : null };
  const resource = (await isHeapDump(file)) ? 'heap-dumps' : 'logcat';
  if (resource === 'logcat') params.zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const answer = await post(view.path(resource), params, file, onProgress, cancel.signal);
  return resource === 'logcat'
    ? logcatSummary(view, file.name, answer)
    : location.assign(view.link('heap-dumps', { id: answer.id }));
}
