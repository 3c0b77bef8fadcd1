// A screen is often named by its class. Of a long name the end then tells most, so that is never what gets cut.
import { h } from '../core/dom.js';
import { MISSING } from '../core/format.js';

const PACKAGE = /^([a-z]\w*\.)+(?=[A-Z])/;

export const shortScreenName = (name) => name.replace(PACKAGE, '');

export function screenName(name) {
  if (!name) return MISSING;
  const [prefix] = name.match(PACKAGE) ?? [];
  return h('span.screen', { title: name }, prefix && h('small', prefix), shortScreenName(name));
}
