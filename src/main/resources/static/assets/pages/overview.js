// The device classes side by side, and what to fix first.
import { seriesOver, utilizationLegend, utilizationTrend } from '../charts/trends.js';
import { h } from '../core/dom.js';
import { isThinRate, rateOrCounts, shareOf } from '../core/evidence.js';
import { MISSING, micros, millis, percent, plural, time } from '../core/format.js';
import { deviceClassName } from '../core/wording.js';
import { card, facts } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { findingList } from '../parts/findings.js';
import { headroomLeft } from '../parts/headroom-left.js';
import { incidentCards } from '../parts/incidents.js';
import { debugBuildsLeftOut } from '../parts/left-out.js';
import { noSessions } from '../parts/no-sessions.js';
import { rateCaveat, rateInterval, trackTop } from '../parts/oom-rates.js';
import { loaded } from '../parts/states.js';
import { userFacts } from '../parts/users.js';

export const overview = {
  title: 'Overview',
  lead: 'A device class is the heap limit that Android gives the app.',
  filters: FLEET_FILTERS,
  content: (view) => [
    incidentCards(view),
    loaded(view, () => deviceClasses(view)),
    card(
      'What to fix first',
      null,
      loaded(view, async () => findingList((await view.report('findings')).findings)),
    ),
  ],
};

async function deviceClasses(view) {
  // Under a filter that only whole sessions have, the cards go without the figures of readings.
  const hasReadings = view.sessionOnlyFilters().length === 0;
  const [rates, heap, gc, activity] = await Promise.all([
    view.report('oom-rate'),
    view.report('heap-utilization'),
    ...['gc', 'gc-activity'].map((name) => (hasReadings ? view.report(name) : { groups: [] })),
  ]);
  if (!rates.groups.length) return noSessions(view, rates);
  const series = hasReadings && (await seriesOver(rates, (params) => view.report('heap-utilization', params)));
  const top = trackTop(rates.groups);
  const classCard = (group) => {
    const { deviceClass } = group;
    const own = (answer) => answer.groups.filter((other) => other.deviceClass === deviceClass);
    const to = (page, text, more) => h('a', { href: view.link(page, { deviceClass, ...more }) }, text);
    const [utilization] = own(heap);
    return h(
      'section.card.class',
      h(
        'div.card-head',
        h('h2', deviceClassName(deviceClass)),
        to('sessions', plural(group.sessions, 'session'), { counted: true }),
      ),
      isThinRate(group)
        ? h('p.headline.thin', h('strong', rateOrCounts(group)), to('ooms', 'died'))
        : h('p.headline', h('strong', rateOrCounts(group)), to('ooms', 'OOM rate')),
      rateInterval(group, top),
      h('p.muted.small', rateCaveat(group)),
      h('div', series && utilizationTrend(view, series, deviceClass), headroomLeft(utilization)),
      facts(
        ...userFacts(view, group),
        [to('sessions', 'Peaked over 80%', { peakOver: 0.8, counted: true }), over80(utilization?.sessionPeak)],
        [
          to('sessions', 'Killed for memory', { ending: 'killed', counted: true }),
          shareOf(group.killedSessions, group.killReportingSessions),
        ],
        [to('gc', 'Blocking GC a minute'), millis(own(activity)[0]?.blockingMillisPerMinute)],
        [to('gc', 'GC stall, p99'), stalls(own(gc))],
      ),
    );
  };
  return [
    h('div.classes.aligned', rates.groups.map(classCard)),
    h(
      'div.footnote',
      series && utilizationLegend(),
      debugBuildsLeftOut(rates),
      rates.provisionalFrom &&
        h('p', `Sessions since ${time(rates.provisionalFrom)} may not have ended yet, so they read low.`),
    ),
  ];
}

const over80 = (peaks) =>
  peaks ? shareOf(Math.round(peaks.shareOver80 * peaks.sessions), peaks.sessions, percent) : MISSING;

/** Logs hold only the slow collections, so they stand in only where there are no events, and say so. */
function stalls(groups) {
  const best = groups.find((group) => group.source === 'event') ?? groups[0];
  return best ? `${micros(best.stallMicros.p99)}${best.source === 'log' ? ', logged' : ''}` : MISSING;
}
