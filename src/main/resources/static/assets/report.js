// The file that `analyze --html` writes, which carries this script and all that it imports.
import { fill, h } from './core/dom.js';
import { analysis } from './parts/analysis.js';
import { growthCard } from './parts/growth.js';

const { file, analysis: dump } = JSON.parse(document.querySelector('#report').textContent);

document.title = `${file} · Headroom`;
fill(
  document.querySelector('main'),
  h('div.page-head', h('h1', file)),
  h(
    'div.content',
    analysis(dump, { lead: dump.growth && growthCard(dump.baselineReachableBytes, dump.reachableBytes, dump.growth) }),
  ),
);
