// Tells on every other page that files are still being sent, and then how that ended.
import { fill, h } from '../core/dom.js';
import { percent, plural } from '../core/format.js';
import { currentRoute, link } from '../core/route.js';
import { onUploadChange, uploads } from '../core/uploads.js';
import { isListedOn } from './upload-list.js';

export function uploadNotice() {
  const open = h('a');
  const notice = h('aside.card.corner.upload-notice', { role: 'status', hidden: true }, open);
  const update = () => {
    const news = uploads().filter((one) => !one.isSeen && !isListedOn(currentRoute(), one));
    const first = news.find((one) => one.state === 'failed') ?? news.find((one) => one.isUnderWay) ?? news[0];
    notice.hidden = !first;
    if (!first) return;
    open.href = link({ app: first.app, page: 'upload' });
    fill(open, inWords(first), news.length > 1 && h('small', `and ${plural(news.length - 1, 'more file')}`));
  };
  onUploadChange(update);
  addEventListener('hashchange', update);
  return notice;
}

function inWords({ state, file, sent }) {
  if (state === 'failed') return `${file.name} was not uploaded`;
  return state === 'done' ? `${file.name} is uploaded` : `Sending ${file.name}: ${percent(sent)}`;
}
