// Shows the page that the address names.
import { get } from './core/api.js';
import { fill, h } from './core/dom.js';
import { currentRoute, link } from './core/route.js';
import { hasToken, takeTokenFromAddress } from './core/token.js';
import { View } from './core/view.js';
import { pageAt } from './pages/pages.js';
import { signIn } from './pages/sign-in.js';
import { filterBar } from './parts/filters.js';
import { header } from './parts/header.js';
import { failure } from './parts/states.js';

const main = document.querySelector('main');
const top = document.querySelector('header');
let visit = new AbortController();

/** Ends the requests and charts of what is on show. */
function newVisit() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

async function show() {
  takeTokenFromAddress();
  const signal = newVisit();
  if (!hasToken()) {
    fill(top);
    return present('Sign in', signIn(show));
  }
  main.ariaBusy = 'true';
  try {
    const apps = (await get('apps', {}, signal)).apps.map((app) => app.id);
    const route = currentRoute();
    if (route.page) {
      showPage(route, apps, signal);
    } else {
      location.replace(apps.length ? link({ app: apps[0], page: 'overview' }) : link({ page: 'new' }));
    }
  } catch (error) {
    if (!signal.aborted)
      present('Error', h('div.page-head', h('h1', { tabindex: -1 }, 'Headroom')), failure(error, show));
  }
}

function showPage(route, apps, signal) {
  const page = pageAt(route, apps);
  const view = new View(route, signal);
  const content = h('div.content', page.content(view));
  // The controls stay as they are, so that the keyboard keeps its place in them.
  const refilter = () => {
    const next = new View(currentRoute(), newVisit());
    fill(top, header(next, apps, page.tab));
    fill(content, page.content(next));
  };
  fill(top, header(view, apps, page.tab));
  present(
    route.app ? `${page.title} · ${route.app}` : page.title,
    h(
      'div.page-head',
      h('div', h('h1', { tabindex: -1 }, page.title), page.lead && h('p.muted', page.lead)),
      page.filters && filterBar(view, page.filters, refilter, page.ownParameters),
    ),
    content,
  );
}

function present(title, ...nodes) {
  const first = !main.querySelector('h1');
  document.title = `${title} · Headroom`;
  fill(main, nodes);
  main.ariaBusy = null;
  scrollTo(0, 0);
  (main.querySelector('[autofocus]') ?? (first ? null : main.querySelector('h1')))?.focus({ preventScroll: true });
}

addEventListener('hashchange', show);
addEventListener('signedout', show);
show();
