// The incidents, above all else on a page. A calm app shows nothing here.
import { incidentTrend } from '../charts/incident-chart.js';
import { h } from '../core/dom.js';
import { plural } from '../core/format.js';
import { link, routeOfResource } from '../core/route.js';
import { badge, folded } from './blocks.js';
import { loaded } from './states.js';

const SHOWN = 2;

/** `params` takes away those of the page's parameters that `incidents` does not know. */
export function incidentCards(view, params) {
  const region = loaded(view, async () => {
    const { incidents } = await view.report('incidents', params);
    // What is going on matters more than what is over, however bad that was.
    const cards = incidents.toSorted((a, b) => b.ongoing - a.ongoing).map((incident) => card(view, incident));
    return cards.length > 0 && folded(cards, SHOWN, (some) => h('div.incident-list', some));
  });
  region.classList.add('incidents');
  return region;
}

const card = (view, incident) =>
  h(
    incident.ongoing ? 'section.card.incident.ongoing' : 'section.card.incident',
    h(
      'div',
      incident.ongoing ? badge('Incident, going on', 'bad') : badge('Incident, over'),
      h('h2', incident.everywhere ? 'Deaths rose everywhere' : ['Deaths rose: ', incident.what]),
      h('p', incident.summary),
      h(
        'p',
        h('a', { href: sessionsOf(incident) }, `See the ${plural(incident.deaths, 'session')}`),
        h('span.muted', ` on ${plural(incident.installs, 'install')}`),
      ),
    ),
    incidentTrend(view, incident),
  );

function sessionsOf(incident) {
  const route = routeOfResource(incident.link);
  route.params.delete('died');
  route.params.set('ending', 'died');
  return link(route);
}
