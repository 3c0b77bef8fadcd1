// What most users' OOMs have in common, which a crash loop can hide in the plain counts.

import { h } from '../core/dom.js';
import { count, percent, words } from '../core/format.js';
import { card, column, columns, numeric, table } from './blocks.js';
import { screenName } from './screen-name.js';
import { loaded } from './states.js';

/** `report` asks for a resource with the page's filters. */
export function oomShareCards(view, report) {
  let asked;
  // The cards share one request. If it fails, each can try again.
  const shares = () => (asked ??= report('oom-shares', { groupBy: '' }).finally(() => (asked = null)));
  const region = (content) =>
    loaded(view, async () => {
      const [all] = (await shares()).groups;
      return all ? content(all) : h('p.muted', 'No session died of an OutOfMemoryError.');
    });
  const hint = 'Fatal OOMs, counting an install once a day.';
  return columns(card('Share by kind', hint, region(byKind)), card('Share by screen', hint, region(byScreen)));
}

const shareColumns = (outOf) => [
  numeric('OOMs', (row) => `${count(row.ooms)} of ${count(outOf)}`),
  numeric('Share', (row) => percent(row.share)),
];

const byKind = (all) => table([column('Kind', (row) => words(row.kind)), ...shareColumns(all.ooms)], all.kinds);

function byScreen(all) {
  if (!all.screens.length) return h('p.muted', 'None names a screen.');
  const layout = [
    column('Screen', (row) => screenName(row.screen)),
    ...shareColumns(all.oomsOnScreens),
    numeric('Share of snapshots', (row) => percent(row.snapshotShare)),
  ];
  return table(layout, all.screens, 8);
}
