// The token of whoever is signed in. It lasts as long as the tab, unless they ask to stay signed in.
const KEY = 'headroom.token';

export const token = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
export const hasToken = () => token() !== null;

/** Only decides what to offer. The service checks every call. */
export const isReadOnly = () => token().startsWith('hrr_');

/** Whether a header can carry it. */
export const couldBeToken = (text) => /^[ -~]+$/.test(text);

export function keepToken(value, lasting) {
  (lasting ? localStorage : sessionStorage).setItem(KEY, value);
}

export function signOut() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  dispatchEvent(new Event('signedout'));
}

/** Signs in from a link of the form `/#token=...`, and takes the token out of the address bar. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith('#token=')) return;
  // In a token, a plus is a plus.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  history.replaceState(null, '', location.pathname);
  if (couldBeToken(given)) keepToken(given, false);
}
