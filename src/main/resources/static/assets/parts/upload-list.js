// An app's uploads from this tab, newest first: each with its progress, and then what came of it.
import { fill, h } from '../core/dom.js';
import { bytes, percent, plural } from '../core/format.js';
import { currentRoute } from '../core/route.js';
import { onUploadChange, uploads } from '../core/uploads.js';
import { inPageWords } from '../core/wording.js';
import { logcatSummary } from './logcat-summary.js';
import { problem } from './states.js';

/** Whether a page lists an upload. Its kind is unknown until it is sent. */
export const isListedOn = ({ app, page }, upload) =>
  upload.app === app && (page === 'upload' || (page === 'mappings' && (upload.kind ?? 'mapping') === 'mapping'));

/** `sendAgain` gets a file that failed, and parameters to add. */
export function uploadList(view, sendAgain) {
  const list = h('div.region');
  const route = currentRoute();
  const items = new Map();
  const update = () => {
    const own = uploads().filter((one) => isListedOn(route, one));
    for (const [one, item] of items) if (!own.includes(one)) item.element.remove();
    for (const one of own) {
      if (!items.has(one)) {
        items.set(one, uploadItem(view, one, sendAgain));
        list.prepend(items.get(one).element);
      }
      items.get(one).update();
    }
  };
  onUploadChange(update, view.signal);
  update();
  return list;
}

/** Its elements are made anew only when the state changes, so that Cancel stays under the pointer. */
function uploadItem(view, upload, sendAgain) {
  const element = h('div.region.upload');
  const meter = h('progress', { value: 0, 'aria-label': upload.file.name });
  const status = h('span');
  const cancel = h('button', { onclick: () => upload.cancel() }, 'Cancel');
  fill(element, h('section.card', h('div.progress', status, meter, cancel)));
  let isOver = false;
  const update = () => {
    if (upload.isUnderWay) {
      status.textContent = progressOf(upload);
      if (upload.sent < 1) meter.value = upload.sent;
      else meter.removeAttribute('value');
    } else if (!isOver) {
      isOver = upload.isSeen = true;
      const [headline, ...details] = upload.state === 'done' ? result(view, upload) : [refusal(upload, sendAgain)];
      const dismiss = h('button.quiet', { onclick: () => upload.dismiss() }, 'Dismiss');
      fill(element, h('div.upload-head', headline, dismiss), details);
    }
  };
  return { element, update };
}

function progressOf({ state, file, sent }) {
  if (state === 'waiting') return `${file.name} waits for its turn`;
  return sent < 1 ? `Sending ${file.name}: ${percent(sent)} of ${bytes(file.size)}` : `Reading ${file.name}…`;
}

/** A notice first. */
function result(view, { kind, file, answer }) {
  if (kind === 'log') return logcatSummary(view, file.name, { ...answer, warnings: answer.warnings.map(inPageWords) });
  const stored = (...text) => [h('p.notice.good', { role: 'status' }, `Stored ${file.name}`, text)];
  if (kind === 'dump') return stored('. ', h('a', { href: view.link('heap-dumps', { id: answer.id }) }, 'See its analysis'));
  const build = answer.build ? `, build ${answer.build}` : '';
  return stored(` as the mapping of version ${answer.version}${build}: ${plural(answer.classes, 'class', 'classes')}.`);
}

function refusal(upload, sendAgain) {
  const { file, kind, error } = upload;
  const again = (label, params) => {
    const onclick = () => {
      upload.dismiss();
      sendAgain(file, params);
    };
    return h('button', { onclick }, label);
  };
  return [
    problem(`${file.name}: ${error.message}`),
    again('Try again'),
    kind === 'mapping' && error.status === 409 && again('Replace the stored one', { replace: true }),
  ];
}
