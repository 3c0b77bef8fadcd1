// When, how and where the app runs out of memory.
import { rateAxisTop, rateLegend, rateTrend, seriesOver } from '../charts/trends.js';
import { h } from '../core/dom.js';
import { isLooping, isThinRate, rateOrCounts, shareOf, worstFirst } from '../core/evidence.js';
import { bytes, count, percent, plural, words } from '../core/format.js';
import { ranked } from '../core/lists.js';
import { deviceClassName } from '../core/wording.js';
import { bar } from '../parts/bars.js';
import { card, column, columns, disclosure, facts, numeric, table, tiles, wide } from '../parts/blocks.js';
import { causesCard } from '../parts/causes.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { incidentCards } from '../parts/incidents.js';
import { killCards } from '../parts/kills.js';
import { debugBuildsLeftOut } from '../parts/left-out.js';
import { noSessions } from '../parts/no-sessions.js';
import { onInstalls, rateCaveat, rateTable } from '../parts/oom-rates.js';
import { oomShareCards } from '../parts/oom-shares.js';
import { screenName, shortScreenName } from '../parts/screen-name.js';
import { empty, loaded } from '../parts/states.js';
import { userFacts } from '../parts/users.js';

const PLATFORM = /^(java|android|dalvik|kotlin)x?\./;

export const ooms = {
  title: 'OOMs',
  lead: 'The OOM rate is the share of sessions that die of an OutOfMemoryError.',
  filters: FLEET_FILTERS,
  content: (view) => [
    loaded(view, async () => (await oomRate(view, { groupBy: '' })).groups.map((all) => fleetTotal(view, all))),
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
        'The surest of the high rates first.',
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

async function trends(view) {
  const totals = await oomRate(view);
  if (!totals.groups.length) return noSessions(view, totals);
  const series = await seriesOver(totals, (params) => oomRate(view, params));
  const top = rateAxisTop(totals, series);
  const ofKind = (group, died) =>
    isThinRate(group) ? count(died) : `${count(died)} (${percent(died / group.oomSessions)})`;
  const classCard = (group) =>
    h(
      'section.card.class',
      h('h2', deviceClassName(group.deviceClass)),
      h('p.muted', rateOrCounts(group), isThinRate(group) && ' died', onInstalls(group)),
      rateTrend(view, series, group, top),
      facts(
        isLooping(group) && ['Without crash loops', shareOf(group.withoutRepeats.oomSessions, group.withoutRepeats.sessions)],
        ...userFacts(view, group),
        ...ranked(group.byKind).map(([kind, died]) => [words(kind), ofKind(group, died)]),
      ),
    );
  return [h('div.classes', totals.groups.map(classCard)), h('div.footnote', rateLegend(), debugBuildsLeftOut(totals))];
}

function fleetTotal(view, all) {
  const listed = (number, ending) => h('a', { href: view.link('sessions', { ending, counted: true }) }, count(number));
  return tiles(
    [view.params.has('deviceClass') ? 'OOM rate' : 'OOM rate, all classes', [rateOrCounts(all), h('small', rateCaveat(all))]],
    ['Died of an OOM', [listed(all.oomSessions, 'oom'), h('small', `of ${plural(all.sessions, 'session')}${onInstalls(all)}`)]],
    all.killRate != null && [
      'Killed for memory',
      [listed(all.killedSessions, 'killed'), h('small', `of ${count(all.killReportingSessions)} that can tell`)],
    ],
    ...userFacts(view, all).slice(0, 1),
  );
}

/** A place in the code has its screens inside, the worst first. */
function screens(group) {
  const named = (group.screens ?? [group]).map(({ screen }) => screen).filter(Boolean);
  if (named.length < 2) return screenName(named[0]);
  const deaths = group.screens.map(({ screen, fatalSessions }) => [screenName(screen), count(fatalSessions)]);
  return disclosure(`${shortScreenName(named[0])} and others`, facts(...deaths));
}

/** A group is a place in the code, or else a screen, which may be none. */
function deadSessions(view, { kind, stackSignature, screen }) {
  const place = stackSignature ? { oomStack: stackSignature } : { oomScreen: screen ?? '' };
  const href = view.link('sessions', { oomKind: kind, ...place });
  return h('a', { href, title: 'The sessions that died of it' }, words(kind));
}

async function groups(view) {
  const { groups, totalGroups } = await view.report('ooms', { groupBy: '' });
  if (!groups.length) return empty('No OutOfMemoryError', 'None was reported in this period with these filters.');
  // By installs, since one phone in a crash loop can outnumber the deaths of all others.
  groups.sort((a, b) => b.fatalInstalls - a.fatalInstalls);
  const top = groups[0].fatalInstalls;
  const example = ({ sample, frames }) =>
    disclosure(
      frames?.length ? h('code', frames.find((frame) => !PLATFORM.test(frame)) ?? frames[0]) : 'Message and stack',
      h('pre.wraps', [sample.message, sample.stackTrace].filter(Boolean).join('\n\n') || 'It came with neither.'),
      h(
        'p.muted',
        h('a', { href: view.link('sessions', { id: sample.sessionId }) }, "This example's session"),
        sample.stackLeftOut && ' has the stack.',
      ),
    );
  const layout = [
    column('Kind', (group) => (group.fatalSessions > 0 ? deadSessions(view, group) : words(group.kind))),
    column('Screen', screens),
    column('Installs that died', (group) => bar(group.fatalInstalls / top, count(group.fatalInstalls))),
    numeric('Sessions', (group) => count(group.fatalSessions)),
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
  const { groups } = await oomRate(view, { groupBy: dimension });
  return groups.length ? rateTable(view, dimension, heading, ordered(groups)) : h('p.muted', 'No sessions.');
}
