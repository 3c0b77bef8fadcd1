// What was refused, rejected, ignored or capped lately, and why.
import { h } from '../core/dom.js';
import { count, time } from '../core/format.js';
import { card, numeric, table, wide } from '../parts/blocks.js';
import { settingsTabs } from '../parts/settings-tabs.js';
import { empty, loaded } from '../parts/states.js';

const KINDS = [
  ['refused', 'Refused requests', 'Nothing in them was stored.'],
  ['rate_limited', 'Rate limits', 'The SDK sends these again later.'],
  ['rejected', 'Rejected events', 'The rest of their batches was stored.'],
  ['ignored', 'Ignored', 'Headroom does not know these. Look for a misspelling.'],
  ['text_dropped', 'Dropped text', 'The reports still count, without their stack or trace.'],
];

const LAYOUT = [
  wide('Reason, as last given', (row) => [
    row.reason,
    h('div.muted.small', `First ${time(row.firstAt)}, last ${time(row.lastAt)}`),
  ]),
  numeric('Times', (row) => count(row.count)),
];

export const discards = {
  title: 'Discarded data',
  tab: 'settings',
  content: (view) => [
    settingsTabs(view, 'discards'),
    h(
      'div.region.narrow',
      loaded(view, async () => cards(await view.get('discards'))),
      h('p.muted.small', 'A reason stays for a week after its last time. A request with a wrong key belongs to no app, and is not listed.'),
    ),
  ],
};

function cards(answer) {
  const found = KINDS.map(([kind, title, hint]) => {
    const rows = answer.discards.filter((row) => row.kind === kind);
    return rows.length > 0 && card(title, hint, table(LAYOUT, rows, 10));
  });
  const all = [...found, capsCard(answer)].filter(Boolean);
  return all.length ? all : empty('Nothing was discarded', 'All that this app has sent in the last week was kept.');
}

function capsCard({ cappedDimensions, fullLeakCaps }) {
  const caps = [
    ...cappedDimensions.map(({ dimension, valuesPerDay }) => [
      h('code', dimension),
      ` had over ${count(valuesPerDay)} values in a day. The rare ones count as “other”.`,
    ]),
    fullLeakCaps.groups && 'The app has as many leaks as it may. Those with the fewest sessions are not listed.',
    fullLeakCaps.versions && 'A leak has as many versions as it may. Those with the fewest sessions are not listed.',
  ].filter(Boolean);
  return caps.length > 0 && card('Full caps', 'What has real traffic still gets in.', caps.map((cap) => h('p', cap)));
}
