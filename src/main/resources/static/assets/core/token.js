// What the pages sign in with. A token lasts as long as the tab, unless its owner asks to stay signed in. Signing in
// with the company leaves a cookie that no script can see, so a mark says that there should be one.
const TOKEN = 'headroom.token';
const COOKIE_MARK = 'headroom.company';
const WAY_BACK = 'headroom.way-back';

/** How signing in with the company can fail, by the service's word for it. */
const FAILURES = new Map([
  ['no_role', 'Your account has no role in Headroom. Ask whoever runs it to give your group one.'],
  ['denied', 'Your company did not sign you in.'],
  ['stale', 'That sign-in took too long, or began elsewhere. Try again.'],
  ['failed', "Signing in with your company failed. Headroom's log says why, and tokens still work."],
]);

/**
 * A sign-in that the service has yet to accept: a token that was typed or came in a link, or none for a new cookie. It
 * is used in place of the kept one, which it replaces only then, so a stale link ends nobody's sign-in.
 */
let offer = null;
let refusal = null;

const token = () => (offer ? offer.token : (sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN)));

export const hasCookie = () => localStorage.getItem(COOKIE_MARK) !== null;
export const isSignedIn = () => offer !== null || token() !== null || hasCookie();

/** The headers that say who calls. The browser adds a cookie by itself. */
export const authorization = () => (token() === null ? {} : { Authorization: `Bearer ${token()}` });

/** Whether a header can carry it. */
export const couldBeToken = (text) => /^[ -~]+$/.test(text);

export function offerToken(value, lasting) {
  offer = { token: value, lasting };
}

export function keepOffer() {
  if (!offer) return;
  // The tab's own token comes before a lasting one, and either before a cookie.
  sessionStorage.removeItem(TOKEN);
  if (offer.token === null) {
    localStorage.removeItem(TOKEN);
    localStorage.setItem(COOKIE_MARK, '');
  } else {
    (offer.lasting ? localStorage : sessionStorage).setItem(TOKEN, offer.token);
  }
  offer = null;
}

export function forgetTokens() {
  offer = null;
  sessionStorage.removeItem(TOKEN);
  localStorage.removeItem(TOKEN);
}

export const forgetCookie = () => localStorage.removeItem(COOKIE_MARK);

/** Drops the sign-in in use, which the service has refused, and starts the page anew with whichever is left. */
export function refuseToken(reason) {
  refusal = token() === null ? 'Your sign-in has ended.' : reason;
  if (offer) offer = null;
  else if (token() === null) forgetCookie();
  else (sessionStorage.getItem(TOKEN) === null ? localStorage : sessionStorage).removeItem(TOKEN);
  dispatchEvent(new Event('signedout'));
}

/** Why the service last refused a sign-in, to be said once. */
export function takeRefusal() {
  const reason = refusal;
  refusal = null;
  return reason;
}

/** Before a visit to the company's provider, so that a shared link opens its page afterwards. */
export const rememberWayBack = () => sessionStorage.setItem(WAY_BACK, location.hash);

/** Takes a link's `/#token=...`, or the `/#sign-in=...` that a visit to the provider ends at, out of the address bar. */
export function takeTokenFromAddress() {
  // In a token, a plus is a plus.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'));
  if (location.hash.startsWith('#token=')) {
    history.replaceState(null, '', location.pathname);
    if (couldBeToken(given.get('token'))) offerToken(given.get('token'), false);
  } else if (location.hash.startsWith('#sign-in=')) {
    history.replaceState(null, '', location.pathname + (sessionStorage.getItem(WAY_BACK) ?? ''));
    sessionStorage.removeItem(WAY_BACK);
    if (given.get('sign-in') === 'done') offer = { token: null };
    else refusal = FAILURES.get(given.get('sign-in'));
  }
}
