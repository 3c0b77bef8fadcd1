// The bar at the top: the app, the pages, and signing out.
import { h } from '../core/dom.js';
import { canMaintain, isAdmin } from '../core/me.js';
import { account } from './account.js';
import { appMenu } from './app-menu.js';
import { firstSettingsPage } from './settings-tabs.js';

/** A tab that has a test is offered only where that holds for the app. */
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
  ['upload', 'Upload', canMaintain],
  ['setup', 'Set-up', isAdmin],
  ['settings', 'Settings'],
];

export function header(view, apps, current) {
  const known = apps.includes(view.app);
  return h(
    'div.bar',
    h('button.skip', { onclick: () => document.querySelector('h1').focus() }, 'Skip to content'),
    h('a.brand', { href: known ? view.link('overview') : '#' }, logo(), h('span', 'Headroom')),
    apps.length > 0 && appMenu(apps, known ? view.app : null),
    h('nav', { 'aria-label': 'Pages' }, known && tabs(view, current)),
    account(view.app),
  );
}

function tabs(view, current) {
  const tab = ([page, name]) => {
    const href = view.link(page === 'settings' ? firstSettingsPage(view.app) : page);
    return h('a', { href, 'aria-current': page === current && 'page' }, name);
  };
  return TABS.filter(([, , isOffered]) => isOffered?.(view.app) ?? true).map(tab);
}

export const logo = () => h('img', { src: '/assets/icon.svg', alt: '', width: 24, height: 24 });
