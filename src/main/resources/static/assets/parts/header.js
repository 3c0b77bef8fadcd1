// The bar at the top: the app, the pages, and signing out.
import { h } from '../core/dom.js';
import { account } from './account.js';
import { appMenu } from './app-menu.js';

const TABS = [
  ['overview', 'Overview'],
  ['ooms', 'OOMs'],
  ['screens', 'Screens'],
  ['gc', 'GC'],
  ['play-limits', 'Play'],
  ['leaks', 'Leaks'],
  ['releases', 'Releases'],
  ['sessions', 'Sessions'],
  ['heap-dumps', 'Heap dumps'],
  ['upload', 'Upload'],
  ['setup', 'Set-up'],
  ['settings', 'Settings'],
];

export function header(view, apps, current) {
  const known = apps.includes(view.app);
  return h(
    'div.bar',
    h('button.skip', { onclick: () => document.querySelector('h1').focus() }, 'Skip to content'),
    h('a.brand', { href: known ? view.link('overview') : '#' }, logo(), h('span', 'Headroom')),
    apps.length > 0 && appMenu(apps, known ? view.app : null),
    h(
      'nav',
      { 'aria-label': 'Pages' },
      known &&
        TABS.map(([page, name]) => h('a', { href: view.link(page), 'aria-current': page === current && 'page' }, name)),
    ),
    account(view.app),
  );
}

export const logo = () => h('img', { src: '/assets/icon.svg', alt: '', width: 24, height: 24 });
