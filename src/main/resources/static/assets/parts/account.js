// Who is signed in, as what, and the way out.
import { h } from '../core/dom.js';
import { myName, myRole, signOut } from '../core/me.js';
import { takeRefusal } from '../core/token.js';

const BADGES = { viewer: 'Read only', maintainer: 'Maintainer' };

export function account(app) {
  const badge = BADGES[myRole(app)];
  const leave = () => signOut().catch((error) => mention(`You are still signed in. ${error.message}`));
  return h(
    'div.account',
    badge && h('span.badge', badge),
    h('button.quiet', { onclick: leave, title: myName() && `Signed in as ${myName()}` }, 'Sign out'),
  );
}

/** Where a link's token was refused and an earlier sign-in goes on, no sign-in page appears to say so. */
export function mentionRefusal() {
  const reason = takeRefusal();
  if (reason) mention(`${reason} You stay signed in as before.`);
}

function mention(text) {
  const close = h('button', { onclick: () => notice.remove() }, 'Close');
  const notice = h('div.card.corner.refusal', { role: 'alert' }, h('p', text), close);
  addEventListener('signedout', () => notice.remove(), { once: true });
  document.body.append(notice);
}
