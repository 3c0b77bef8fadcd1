// What a page's figures do not cover.

import { h } from '../core/dom.js';
import { plural } from '../core/format.js';
import { currentRoute, link } from '../core/route.js';
import { parameterLabel } from '../core/wording.js';
import { empty } from './states.js';

/** The same page, for debug builds alone. */
export function debugBuildsLink() {
  const route = currentRoute();
  for (const name of ['debug', 'trial']) route.params.append('environment', name);
  return h('a', { href: link(route) }, 'Show debug builds');
}

export const debugBuildsLeftOut = ({ debugSessionsLeftOut: sessions }) =>
  sessions > 0 &&
  h('p.muted.small', `These figures leave out ${plural(sessions, 'session')} of debug builds. `, debugBuildsLink());

/** Stands in for figures of readings, under a filter that only whole sessions have. Otherwise false. */
export function readingsNotKept(view) {
  const filters = view.sessionOnlyFilters();
  const named = filters.map((name) => `“${parameterLabel(name)}”`).join(' or ');
  return filters.length > 0 && empty(`Readings are not kept by ${named}`, 'Remove that filter to see these figures.');
}
