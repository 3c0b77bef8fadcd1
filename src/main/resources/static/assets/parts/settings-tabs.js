// The pages that share the tab Settings, so that the header stays short on a phone.
import { h } from '../core/dom.js';
import { isAdmin } from '../core/me.js';
import { link } from '../core/route.js';

const PAGES = [
  { page: 'settings', name: 'Settings', needsAdmin: true },
  { page: 'mappings', name: 'Mappings' },
  { page: 'discards', name: 'Discarded data' },
  { page: 'audit-log', name: 'Changes', needsAdmin: true },
];

const offered = (app) => PAGES.filter(({ needsAdmin }) => !needsAdmin || isAdmin(app));

/** Where the header's tab leads, so that it opens on no refusal. */
export const firstSettingsPage = (app) => offered(app)[0].page;

export function settingsTabs({ app }, current) {
  const tab = ({ page, name }) => h('a', { href: link({ app, page }), 'aria-current': page === current && 'page' }, name);
  return h('nav.subtabs', { 'aria-label': 'Settings' }, offered(app).map(tab));
}
