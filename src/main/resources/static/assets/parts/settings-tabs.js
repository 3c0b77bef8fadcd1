// The pages that share the tab Settings, so that the header stays short on a phone.
import { h } from '../core/dom.js';
import { link } from '../core/route.js';

const PAGES = [
  ['settings', 'Settings'],
  ['mappings', 'Mappings'],
  ['discards', 'Discarded data'],
  ['audit-log', 'Changes'],
];

export const settingsTabs = ({ app }, current) =>
  h(
    'nav.subtabs',
    { 'aria-label': 'Settings' },
    PAGES.map(([page, name]) => h('a', { href: link({ app, page }), 'aria-current': page === current && 'page' }, name)),
  );
