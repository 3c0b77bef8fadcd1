// Which screen keeps the memory, and whether the heap's floor rises with time.

import { h } from '../core/dom.js';
import { MIB, MISSING, bytes, count, mebibytes, plural } from '../core/format.js';
import { distinct, highest } from '../core/lists.js';
import { interval } from '../parts/bars.js';
import { badge, card, column, numeric, table } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { debugBuildsLeftOut } from '../parts/left-out.js';
import { screenName } from '../parts/screen-name.js';
import { empty, loaded } from '../parts/states.js';

const VERDICTS = {
  heap: () => badge('Keeps heap', 'bad'),
  native: () => badge('Keeps native', 'bad'),
  first_visit: () => badge('Fills a cache'),
  too_few: () => h('span.muted', 'Too few return'),
};

const ROWS_SHOWN = 12;

export const screens = {
  title: 'Screens',
  lead: 'The screen on which the heap runs out is seldom the one that filled it.',
  filters: FLEET_FILTERS,
  content: (view) => [
    card(
      'What a visit leaves behind',
      'Beyond garbage, growth with time, and what a screen holds only while shown. With 95% intervals.',
      loaded(view, () => ranking(view)),
    ),
    card(
      'By version',
      'What a visit leaves behind, oldest version first.',
      loaded(view, () => byVersion(view)),
    ),
    card(
      "The heap's floor",
      'In the newest sessions that ran ten minutes or more, whatever their screens.',
      loaded(view, () => floors(view)),
    ),
  ],
};

const keepsMemory = (screen) => screen.keeps === 'heap' || screen.keeps === 'native';

/** `kind` is keptBytes or keptAnonBytes. */
function kept(screen, kind) {
  const [value, low, high] = ['PerVisit', 'Low', 'High'].map((part) => screen[kind + part]);
  if (low == null) return MISSING;
  return [mebibytes(value), h('small', `${mebibytes(low)} to ${mebibytes(high)}`)];
}

async function ranking(view) {
  const answer = await view.report('screens', { groupBy: '' });
  const leftOut = debugBuildsLeftOut(answer);
  if (!answer.screens.length) return [empty('No visits', 'No snapshot in this period names a screen.'), leftOut];

  const top = highest(answer.screens.map((screen) => (screen.keeps === 'too_few' ? 0 : screen.keptBytesHigh)));
  const track = Math.max(top, 16 * MIB);
  const drawn = (screen) =>
    screen.keptBytesLow != null &&
    interval({
      low: screen.keptBytesLow / track,
      value: screen.keptBytesPerVisit / track,
      high: screen.keptBytesHigh / track,
      tone: screen.keeps === 'heap' ? 'bad' : 'plain',
    });
  const layout = [
    column('Screen', (screen) => [screenName(screen.screen), ' ', VERDICTS[screen.keeps]?.()]),
    numeric('Heap', (screen) => kept(screen, 'keptBytes')),
    column('', drawn),
    numeric('Anonymous memory', (screen) => kept(screen, 'keptAnonBytes')),
    numeric('First visit', (screen) => mebibytes(screen.firstVisitBytes)),
    numeric('Peak', (screen) => [bytes(screen.medianPeakBytes), h('small', `p90 ${bytes(screen.p90PeakBytes)}`)]),
    numeric('Visits', (screen) => count(screen.visits)),
    numeric('Died on it', (screen) => count(screen.deathsOn)),
    numeric('After it', (screen) => count(screen.deathsAfter)),
  ];
  return [table(layout, answer.screens, ROWS_SHOWN), h('p.muted.small', basis(answer.samples[0])), leftOut];
}

function basis(sample) {
  const from = (exact, sampled, all, noun) =>
    exact ? `all ${plural(all, noun)}` : `a random ${count(sampled)} of ${plural(all, noun)}`;
  const sessions = from(sample.visitsExact, sample.sampledSessions, sample.sessions, 'session');
  const deaths = from(sample.deathsExact, sample.sampledDeaths, sample.deaths, 'death');
  return `From ${sessions}, and ${deaths}.${sample.visitsExact && sample.deathsExact ? '' : ' Counts are scaled up.'}`;
}

async function byVersion(view) {
  const { samples, screens: all, groupsLeftOut } = await view.report('screens', { groupBy: 'appVersion' });
  if (!all.length) return h('p.muted', 'No visits.');

  const figure = (name, version) => {
    const own = all.find((screen) => screen.screen === name && screen.appVersion === version);
    if (!own || own.keeps === 'too_few') return MISSING;
    const [value, range] = kept(own, own.keeps === 'native' ? 'keptAnonBytes' : 'keptBytes');
    return [keepsMemory(own) ? badge(own.keeps === 'native' ? `${value} anonymous` : value, 'bad') : value, range];
  };
  const layout = [
    column('Screen', screenName),
    ...samples.map(({ appVersion }) =>
      numeric(h('a', { href: view.link('screens', { appVersion }) }, appVersion), (name) => figure(name, appVersion)),
    ),
  ];
  return [
    table(layout, distinct(all.map((screen) => screen.screen)), ROWS_SHOWN),
    groupsLeftOut > 0 && h('p.muted.small', `Without the ${plural(groupsLeftOut, 'version')} with fewest sessions.`),
  ];
}

async function floors(view) {
  const { groups } = await view.report('heap-floor', { groupBy: null });
  if (!groups.length) return h('p.muted', 'No session ran long enough to tell.');
  const clearest = ({ clearestSessionId: id }) => id != null && h('a', { href: view.link('sessions', { id }) }, 'Open');
  const layout = [
    column('Device class', (group) => group.deviceClass),
    numeric('Sampled', (group) => count(group.sampledSessions)),
    numeric('Rising', (group) => count(group.risingSessions)),
    numeric('Falling', (group) => count(group.fallingSessions)),
    numeric('Median rise a minute', (group) => bytes(group.slopeBytesPerMinute)),
    numeric('Minutes to the limit', (group) => count(group.minutesToLimit)),
    numeric('Clearest session', clearest),
  ];
  return table(layout, groups);
}
