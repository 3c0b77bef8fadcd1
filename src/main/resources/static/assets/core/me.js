// Who is signed in, as the service tells it. It only decides what to offer: the service checks every call.
import { get, send } from './api.js';
import { forgetCookie, forgetTokens, hasCookie, keepOffer, refuseToken } from './token.js';

const ROLES = ['viewer', 'maintainer', 'admin'];
const otherTabs = new BroadcastChannel('headroom.sign-out');

/** The answer of `GET /api/v1/me`. */
let me = { apps: {} };

export async function identify(signal, seconds) {
  try {
    me = await get('me', {}, signal, seconds);
  } catch (error) {
    if (error.status === 403) refuseToken('That is an ingest key, which reads nothing.');
    throw error;
  }
  keepOffer();
}

export const myName = () => me.name;

/** The role in an app or, without one, in all apps. Undefined where there is none. */
export const myRole = (app) => (Object.hasOwn(me.apps, app ?? '') ? me.apps[app] : me.role);

const hasRole = (role, app) => ROLES.indexOf(myRole(app)) >= ROLES.indexOf(role);

/** May upload files to the app, and triage. */
export const canMaintain = (app) => hasRole('maintainer', app);

/** May manage and delete the app. Without an app: may do so for all, and add one. */
export const isAdmin = (app) => hasRole('admin', app);

/** Ends the sign-in in every tab, since each shows what its owner could see. */
export async function signOut() {
  forgetTokens();
  if (hasCookie()) {
    // Only the service can end a cookie's sign-in. Unless it has ended already, a failure must not look like success.
    await send('DELETE', 'sign-in').catch((error) => {
      if (error.status !== 401) throw error;
    });
    forgetCookie();
  }
  otherTabs.postMessage(null);
  leave();
}

function leave() {
  forgetTokens();
  dispatchEvent(new Event('signedout'));
}

otherTabs.onmessage = leave;
