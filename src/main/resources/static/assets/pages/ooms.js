// When, how and where the app runs out of memory.
import { intervalOf, rateLegend, rateTrend } from '../charts/trends.js';
import { h } from '../core/dom.js';
import { MISSING, bytes, count, percent, plural, rate, words } from '../core/format.js';
import { highest, ranked } from '../core/lists.js';
import { bar, rateInterval } from '../parts/bars.js';
import { card, column, columns, disclosure, facts, numeric, table, wide } from '../parts/blocks.js';
import { causesCard } from '../parts/causes.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { incidentCards } from '../parts/incidents.js';
import { killCards } from '../parts/kills.js';
import { debugBuildsLeftOut } from '../parts/left-out.js';
import { noSessions } from '../parts/no-sessions.js';
import { oomShareCards } from '../parts/oom-shares.js';
import { empty, loaded } from '../parts/states.js';
import { userFacts } from '../parts/users.js';

const PLATFORM = /^(java|android|dalvik|kotlin)x?\./;

export const ooms = {
  title: 'OOMs',
  lead: 'The OOM rate is the share of sessions that die of an OutOfMemoryError.',
  filters: FLEET_FILTERS,
  content: (view) => [
    causesCard(view, everyKind(view)),
    incidentCards(view, { kind: null }),
    loaded(view, () => trends(view)),
    card(
      'By kind and screen',
      'Every error, caught ones too. The stack counts only where it is to blame.',
      loaded(view, () => groups(view)),
    ),
    oomShareCards(view, everyKind(view)),
    killCards(view, everyKind(view)),
    columns(
      card(
        'By version',
        'Totals. The release gate compares like for like.',
        loaded(view, () => rates(view, 'appVersion', 'Version', newestFirst)),
      ),
      card(
        'By model',
        'Highest with confidence first.',
        loaded(view, () => rates(view, 'model', 'Model', worstFirst)),
      ),
    ),
  ],
};

/** The address may name a kind. That narrows the list of errors, while all else counts every kind. */
const everyKind = (view) => (name, params) => view.report(name, { kind: null, ...params });

const oomRate = (view, params) => everyKind(view)('oom-rate', params);

/** The service lists versions from the oldest. */
const newestFirst = (groups) => groups.toReversed();
const worstFirst = (groups) => groups.toSorted((a, b) => b.rateLow - a.rateLow);

async function trends(view) {
  const totals = await oomRate(view);
  if (!totals.groups.length) return noSessions(view, totals);
  const series = await oomRate(view, { interval: intervalOf(totals), installs: false });
  const classCard = (group) =>
    h(
      'section.card.class',
      h(
        'div.card-head',
        h('h2', group.deviceClass),
        h('p.muted', `${rate(group.rate)}, on ${plural(group.affectedInstalls, 'install')}`),
      ),
      rateTrend(view, series, group.deviceClass),
      facts(
        ...userFacts(view, group),
        ...ranked(group.byKind).map(([kind, died]) => [
          words(kind),
          `${count(died)} (${percent(died / group.oomSessions)})`,
        ]),
      ),
    );
  return [h('div.classes', totals.groups.map(classCard)), h('div.footnote', rateLegend(), debugBuildsLeftOut(totals))];
}

/** A place in the code has its screens inside, the worst first. */
function screens(group) {
  const named = (group.screens ?? [group]).map(({ screen }) => screen).filter(Boolean);
  if (named.length < 2) return named[0] ?? MISSING;
  const deaths = group.screens.map(({ screen, fatalSessions }) => [screen ?? MISSING, count(fatalSessions)]);
  return disclosure(`${named[0]} and others`, facts(...deaths));
}

async function groups(view) {
  const { groups, totalGroups } = await view.report('ooms', { groupBy: '' });
  if (!groups.length) return empty('No OutOfMemoryError', 'None was reported in this period with these filters.');
  const top = highest(groups.map((group) => group.fatalSessions));
  const example = ({ sample, frames }) =>
    disclosure(
      frames?.length ? h('code', frames.find((frame) => !PLATFORM.test(frame)) ?? frames[0]) : 'Message and stack',
      h('pre.wraps', [sample.message, sample.stackTrace].filter(Boolean).join('\n\n') || 'It came with neither.'),
      sample.stackLeftOut && h('p.muted', 'Its session has the stack.'),
    );
  const layout = [
    column('Kind', (group) =>
      h(
        'a',
        { href: view.link('sessions', { id: group.sample.sessionId }), title: 'Its newest session' },
        words(group.kind),
      ),
    ),
    column('Screen', screens),
    column('Sessions that died', (group) => bar(group.fatalSessions / top, count(group.fatalSessions))),
    numeric('Reports', (group) => count(group.reports)),
    numeric('Asked for', (group) => bytes(group.requestedBytes)),
    wide('Example', example),
  ];
  return [
    table(layout, groups, 10),
    totalGroups > groups.length && h('p.muted.small', `The worst ${groups.length} of ${count(totalGroups)} groups.`),
    groups.some((group) => group.reportsWithTextDropped) &&
      h('p.muted.small', "Some of these came past the app's daily budget for text, and count without their stacks."),
  ];
}

async function rates(view, dimension, heading, ordered) {
  const { groups } = await oomRate(view, { groupBy: dimension, installs: false });
  if (!groups.length) return h('p.muted', 'No sessions.');
  const top = Math.min(
    highest(groups.map((group) => group.rateHigh)),
    2 * highest(groups.map((group) => group.rate)) || 1,
  );
  const name = (group) =>
    h('a', { href: view.link('sessions', { [dimension]: group[dimension], ending: 'oom' }) }, group[dimension]);
  const layout = [
    column(heading, name),
    numeric('Sessions', (group) => count(group.sessions)),
    numeric('OOM rate', (group) => rate(group.rate)),
    column('95% interval', (group) => rateInterval(group, top)),
  ];
  return table(layout, ordered(groups), 8);
}
