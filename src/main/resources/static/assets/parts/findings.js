// The ranked findings. One that holds on several device classes is listed once.
import { h } from '../core/dom.js';
import { words } from '../core/format.js';
import { naturally } from '../core/lists.js';
import { link, parseRoute } from '../core/route.js';
import { badge, disclosure, folded } from './blocks.js';
import { empty } from './states.js';

const SHOWN = 5;
const TONES = { high: 'bad', medium: 'warn' };
/** The page that shows a REST resource, where it is not the page of the same name. */
const PAGES = {
  'oom-rate': 'ooms',
  'gc-activity': 'gc',
  'heap-utilization': 'sessions',
  'heap-composition': 'heap-dumps',
};

export function findingList(findings) {
  if (!findings.length) return empty('Nothing stands out', 'A finding appears once there is enough evidence for it.');
  const alike = [...Map.groupBy(findings, (finding) => JSON.stringify([finding.kind, finding.subject])).values()];
  return folded(alike.map(item), SHOWN, (items) => h('ol.findings', items));
}

function item([worst, ...others]) {
  const classes = others.map((finding) => finding.deviceClass).sort(naturally);
  const also = `Also on ${classes.join(', ')}`;
  return h(
    'li',
    badge(words(worst.severity), TONES[worst.severity]),
    h('div', h('h3', worst.title), evidence(worst), others.length > 0 && disclosure(also, others.map(evidence))),
    h('p.remedy', worst.remedy),
  );
}

const evidence = (finding) =>
  h(
    'p.evidence',
    h('strong', finding.deviceClass),
    h('span', finding.summary, ' ', h('a', { href: pageFor(finding) }, 'See the data')),
  );

function pageFor(finding) {
  const route = parseRoute(finding.link.replace('/api/v1', ''));
  if (route.page === 'heap-utilization') route.params.set('minPeak', '0.8');
  if (route.params.has('oom')) route.params.set('ending', 'oom');
  route.params.delete('oom');
  return link({ ...route, page: PAGES[route.page] ?? route.page });
}
