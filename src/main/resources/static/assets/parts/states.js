// What a part of a page shows while it loads, when it has nothing, and when it fails.
import { fill, h } from '../core/dom.js';
import { atNextTry, tryAgain } from '../core/retry.js';

/** Its words appear only once the wait has grown long. */
export const skeleton = () =>
  h('div.skeleton', { role: 'status', 'aria-label': 'Loading' }, h('i'), h('i'), h('i'), h('p', 'Headroom is slow to answer…'));

/** Shows a placeholder, then what `make` resolves to, or why it failed and a way to try again. */
export function loaded(view, make) {
  const region = h('div.region');
  const load = async () => {
    region.ariaBusy = 'true';
    fill(region, skeleton());
    try {
      fill(region, await make());
    } catch (error) {
      if (view.signal.aborted) return;
      fill(region, failure(error, tryAgain));
      atNextTry(load, view.signal);
    }
    region.ariaBusy = null;
  };
  load();
  return region;
}

export const empty = (title, ...advice) => h('div.state', h('strong', title), h('p.muted', advice));

export function failure(error, retry) {
  if (error.status === undefined) console.error(error);
  const lasting = { 400: 'This cannot be shown as asked', 404: 'Not found' }[error.status];
  return h(
    'div.state.failed',
    { role: 'alert' },
    h('strong', lasting ?? 'This could not be loaded'),
    h('p.muted', error.message),
    !lasting && h('button', { onclick: retry }, 'Try again'),
  );
}

export const needsAdmin = (action) => h('p.notice', `${action} takes an admin, which you are not signed in as.`);

export const needsMaintainer = (action) => h('p.notice', `${action} takes a maintainer. You may only read this app.`);

export const notes = (lines) => lines.map((line) => h('p.notice', line));

/** Tells, while `view.poll` goes on, that its last question failed. Returns the element, and poll's `onTrouble`. */
export function troubleNotice() {
  const notice = h('p.notice.warn', { role: 'status', hidden: true });
  const tell = (error) => {
    const text = error ? `${error.message} This page keeps trying.` : '';
    if (notice.textContent !== text) fill(notice, text).hidden = !error;
  };
  return [notice, tell];
}

export const problem = (message) => h('p.notice.bad', { role: 'alert' }, message);
