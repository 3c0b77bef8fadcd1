// The device classes side by side, and what to fix first.
import { intervalOf, utilizationLegend, utilizationTrend } from '../charts/trends.js';
import { h } from '../core/dom.js';
import { MISSING, count, micros, millis, percent, plural, rate, time } from '../core/format.js';
import { highest } from '../core/lists.js';
import { rateInterval, rateRange } from '../parts/bars.js';
import { card, facts } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { findingList } from '../parts/findings.js';
import { incidentCards } from '../parts/incidents.js';
import { debugBuildsLeftOut } from '../parts/left-out.js';
import { noSessions } from '../parts/no-sessions.js';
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
  const series = hasReadings && (await view.report('heap-utilization', { interval: intervalOf(rates) }));
  const top = highest(rates.groups.map((group) => group.rateHigh));
  const classCard = (group) => {
    const { deviceClass } = group;
    const own = (answer) => answer.groups.filter((other) => other.deviceClass === deviceClass);
    const to = (page, text, more) => h('a', { href: view.link(page, { deviceClass, ...more }) }, text);
    return h(
      'section.card.class',
      h('div.card-head', h('h2', deviceClass), to('sessions', plural(group.sessions, 'session'))),
      h('p.headline', h('strong', rate(group.rate)), to('ooms', 'OOM rate')),
      rateInterval(group, top),
      h('p.muted.small', `${count(group.oomSessions)} died · 95% interval ${rateRange(group)}`),
      series && utilizationTrend(view, series, deviceClass),
      facts(
        ...userFacts(view, group),
        [to('sessions', 'Sessions peaking over 80%', { peakOver: 0.8, counted: true }), percent(own(heap)[0]?.sessionPeak.shareOver80)],
        [to('sessions', 'Killed for memory', { ending: 'killed' }), rate(group.killRate)],
        [to('gc', 'Blocking GC a minute'), millis(own(activity)[0]?.blockingMillisPerMinute)],
        [to('gc', 'GC stall, p99'), stalls(own(gc))],
      ),
    );
  };
  return [
    h('div.classes', rates.groups.map(classCard)),
    h(
      'div.footnote',
      series && utilizationLegend(),
      debugBuildsLeftOut(rates),
      rates.provisionalFrom &&
        h('p', `Sessions since ${time(rates.provisionalFrom)} may not have ended yet, so they read low.`),
    ),
  ];
}

/** Logs hold only the slow collections, so they stand in only where there are no events, and say so. */
function stalls(groups) {
  const best = groups.find((group) => group.source === 'event') ?? groups[0];
  return best ? `${micros(best.stallMicros.p99)}${best.source === 'log' ? ', logged' : ''}` : MISSING;
}
