// Signing in, with a token or with the company.
import { get } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { couldBeToken, offerToken, rememberWayBack, takeRefusal } from '../core/token.js';
import { actionForm, field, textBox } from '../parts/forms.js';
import { logo } from '../parts/header.js';
import { problem } from '../parts/states.js';

/** The address stays as it is, so a shared link opens its page after signing in. */
export function signIn(onToken) {
  const reason = takeRefusal();
  const submit = ({ token, lasting }) => {
    if (!couldBeToken(token.trim())) throw new Error('A token is plain ASCII. Copy it again, without quotes.');
    offerToken(token.trim(), lasting);
    return onToken();
  };
  const form = actionForm(
    submit,
    field('Token', textBox({ name: 'token', type: 'password', required: true, autofocus: true })),
    h('label.check', h('input', { type: 'checkbox', name: 'lasting' }), 'Stay signed in on this browser'),
    h('button.primary', 'Sign in'),
  );
  return h(
    'section.card.sign-in',
    h('h1', { tabindex: -1 }, logo(), 'Headroom'),
    h('p.muted', 'Heap telemetry for Android apps.'),
    reason && problem(reason),
    withCompany(form),
    form,
    h(
      'p.muted.small',
      ['The admin token is ', h('code', 'HEADROOM_ADMIN_TOKEN'), ' or, where that is not set, in the file '],
      [h('code', 'admin-token'), " in Headroom's data folder."],
    ),
  );
}

/** The way to the company's provider, if one is set up. Most people then take it, and not the form for a token. */
function withCompany(tokenForm) {
  const place = h('div.company', { 'aria-busy': 'true' });
  const offer = ({ url }) => {
    if (!url) return;
    const go = () => {
      rememberWayBack();
      location.assign(url);
    };
    tokenForm.querySelector('button').classList.remove('primary');
    fill(place, h('button.primary', { onclick: go }, 'Sign in with your company'), h('p.muted.small', 'or with a token'));
  };
  get('sign-in')
    .then(offer, (error) => fill(place, problem(error.message)))
    .finally(() => (place.ariaBusy = null));
  return place;
}
