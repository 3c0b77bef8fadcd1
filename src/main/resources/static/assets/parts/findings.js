// The ranked findings. One that holds on several device classes is listed once.
import { h } from '../core/dom.js';
import { naturally } from '../core/lists.js';
import { link, routeOfResource } from '../core/route.js';
import { disclosure, folded, severityBadge } from './blocks.js';
import { empty } from './states.js';

const SHOWN = 8;
/** The page that shows a REST resource, where it is not the page of the same name. */
const PAGES = {
  'oom-rate': 'ooms',
  exits: 'ooms',
  'gc-activity': 'gc',
  'oom-shares': 'ooms',
  'heap-floor': 'screens',
  'heap-composition': 'heap-dumps',
};

export function findingList(findings) {
  if (!findings.length) return empty('Nothing stands out', 'A finding appears once there is enough evidence for it.');
  return folded(findings.map(item), SHOWN, (items) => h('ol.findings', items));
}

function item(finding) {
  const others = finding.classes.slice(1);
  const classes = others.map((other) => other.deviceClass).sort(naturally);
  const also = others.length > 0 && disclosure(`Also on ${classes.join(', ')}`, others.map(evidence));
  return h(
    'li',
    severityBadge(finding),
    h('div', h('h3', finding.title), evidence(finding), also),
    h('p.remedy', finding.remedy),
  );
}

const evidence = (finding) =>
  h(
    'p.evidence',
    h('strong', finding.deviceClass ?? 'All'),
    h('span', finding.summary, ' ', h('a', { href: pageFor(finding) }, 'See the data'), culprit(finding)),
  );

const culprit = ({ culprit: screen }) =>
  screen && [' · ', h('a', { href: pageFor(screen) }, `See what ${screen.screen} keeps`)];

function pageFor(finding) {
  const route = routeOfResource(finding.link);
  route.params.delete('groupBy');
  return link({ ...route, page: PAGES[route.page] ?? route.page });
}
