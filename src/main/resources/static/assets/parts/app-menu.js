// The menu of apps. It is a list of links, because a closed <select> changes its value at each arrow key.
import { h } from '../core/dom.js';
import { isAdmin } from '../core/me.js';
import { link } from '../core/route.js';

export function appMenu(apps, current) {
  const links = [
    ...apps.map((app) => h('a', { href: link({ app, page: 'overview' }), 'aria-current': app === current && 'true' }, app)),
    ...(isAdmin() ? [h('a.add', { href: link({ page: 'new' }) }, 'Add an app')] : []),
  ];
  const list = h('div', { hidden: true, onclick: () => setOpen(false) }, links);
  const button = h(
    'button',
    { type: 'button', 'aria-label': `App: ${current ?? 'none'}`, 'aria-expanded': 'false', onclick: toggle },
    current ?? 'Choose an app',
  );
  // Safari gives no focus to a link or button that is clicked. The menu takes it then, and so stays open for the click.
  const menu = h('div.apps', { tabindex: -1, onkeydown: press, onfocusout: closeUnlessWithin }, button, list);

  function setOpen(isOpen) {
    list.hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
  }

  function toggle() {
    setOpen(list.hidden);
  }

  function closeUnlessWithin({ relatedTarget }) {
    if (!menu.contains(relatedTarget)) setOpen(false);
  }

  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      setOpen(true);
      const at = links.indexOf(document.activeElement);
      links.at(at < 0 ? Math.max(0, apps.indexOf(current)) : (at + step) % links.length).focus();
    } else if (event.key === 'Escape') {
      button.focus();
      setOpen(false);
    }
  }

  return menu;
}
