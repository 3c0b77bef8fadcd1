// Shows the page that the address names.
import { get } from './core/api.js';
import { fill, h } from './core/dom.js';
import { forgetAll } from './core/kept.js';
import { distinct } from './core/lists.js';
import { identify } from './core/me.js';
import { changePlace, restorePlace } from './core/place.js';
import { tryAgain } from './core/retry.js';
import { currentRoute, link } from './core/route.js';
import { isSignedIn, takeTokenFromAddress } from './core/token.js';
import { View } from './core/view.js';
import { pageAt } from './pages/pages.js';
import { signIn } from './pages/sign-in.js';
import { mentionRefusal } from './parts/account.js';
import { filterBar } from './parts/filters.js';
import { header } from './parts/header.js';
import { failure, skeleton } from './parts/states.js';
import { uploadNotice } from './parts/upload-notice.js';

/** The list of apps costs the service next to nothing, so a longer wait for it means that the service is stuck. */
const APPS_SECONDS = 10;

const main = document.querySelector('main');
const top = document.querySelector('header');
let visit = new AbortController();
let apps = [];

async function show() {
  takeTokenFromAddress();
  changePlace(main);
  // That ends the requests and charts of what is on show.
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const isFirstPage = !main.querySelector('h1');
  if (isSignedIn()) {
    await showRoute(currentRoute(), signal);
  } else {
    apps = [];
    forgetAll();
    fill(top);
    present('Sign in', signIn(show));
  }
  if (signal.aborted) return;
  (main.querySelector('[autofocus]') ?? (isFirstPage ? null : main.querySelector('h1')))?.focus({ preventScroll: true });
  restorePlace(main, signal);
}

/**
 * The page before goes, and the tabs follow the address, before anything is asked of the service. However slow or
 * broken that is, one app's figures then never stand under another's name.
 */
async function showRoute(route, signal) {
  const view = new View(route, signal);
  const presumedApps = distinct([...apps, route.app].filter(Boolean));
  const presumed = route.page ? pageAt(route, presumedApps) : { title: 'Headroom' };
  fill(top, header(view, presumedApps, presumed.tab));
  presentPage(view, presumed, null, h('div.region', { 'aria-busy': 'true' }, skeleton()));
  try {
    await identify(signal, APPS_SECONDS);
    mentionRefusal();
    apps = (await get('apps', {}, signal, APPS_SECONDS)).apps.map((app) => app.id);
    if (route.page) showPage(route, signal);
    else location.replace(apps.length ? link({ app: apps[0], page: 'overview' }) : link({ page: 'new' }));
  } catch (error) {
    if (!signal.aborted) presentPage(view, presumed, null, failure(error, show));
  }
}

function showPage(route, signal) {
  const page = pageAt(route, apps);
  const content = h('div.content');
  let filtered = new AbortController();
  const fillContent = () => {
    filtered.abort();
    filtered = new AbortController();
    const view = new View(currentRoute(), AbortSignal.any([signal, filtered.signal]));
    fill(top, header(view, apps, page.tab));
    fill(content, page.content(view));
  };
  // The controls stay as they are, so that the keyboard keeps its place in them. Menus that failed get another try.
  const refilter = () => {
    changePlace(main);
    fillContent();
    tryAgain();
  };
  const view = new View(route, signal);
  fillContent();
  presentPage(view, page, page.filters && filterBar(view, page.filters, refilter, page.ownParameters), content);
}

function presentPage({ app }, { title, lead }, filters, content) {
  const head = h('div.page-head', h('div', h('h1', { tabindex: -1 }, title), lead && h('p.muted', lead)), filters);
  present(app ? `${title} · ${app}` : title, head, content);
}

function present(title, ...nodes) {
  document.title = `${title} · Headroom`;
  fill(main, nodes);
  main.ariaBusy = null;
  scrollTo(0, 0);
}

main.after(uploadNotice());
addEventListener('hashchange', show);
addEventListener('signedout', show);
show();
