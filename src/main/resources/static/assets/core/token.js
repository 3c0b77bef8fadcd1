// The token that the pages send. It lasts as long as the tab, unless its owner asks to stay signed in.
const KEY = 'headroom.token';

/**
 * A token that was typed or came in a link, and that the service has yet to accept. It is sent in place of the kept
 * one, which it replaces only then, so a stale link ends nobody's sign-in.
 */
let offer = null;
let refusal = null;

const token = () => offer?.value ?? sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
const hasToken = () => token() !== null;
export const isSignedIn = () => hasToken();

/** The headers that say who calls. Whoever signed in with their company has a cookie instead. */
export const authorization = () => (hasToken() ? { Authorization: `Bearer ${token()}` } : {});

/** Whether a header can carry it. */
export const couldBeToken = (text) => /^[ -~]+$/.test(text);

export function offerToken(value, lasting) {
  offer = { value, lasting };
}

export function keepOfferedToken() {
  if (!offer) return;
  // The tab's own token would hide a lasting one.
  sessionStorage.removeItem(KEY);
  (offer.lasting ? localStorage : sessionStorage).setItem(KEY, offer.value);
  offer = null;
}

export function forgetTokens() {
  offer = null;
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

/** Drops the token in use, which the service has refused, and starts the page anew with whatever sign-in is left. */
export function refuseToken(reason) {
  refusal = reason;
  if (offer) {
    offer = null;
  } else {
    (sessionStorage.getItem(KEY) === null ? localStorage : sessionStorage).removeItem(KEY);
  }
  dispatchEvent(new Event('signedout'));
}

/** Why the service last refused a sign-in, to be said once. */
export function takeRefusal() {
  const reason = refusal;
  refusal = null;
  return reason;
}

/** Offers the token of a link of the form `/#token=...`, and takes it out of the address bar. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith('#token=')) return;
  // In a token, a plus is a plus.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  history.replaceState(null, '', location.pathname);
  if (couldBeToken(given)) offerToken(given, false);
}
