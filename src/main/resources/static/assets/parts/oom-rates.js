// Groups of the OOM rate, shown with no more certainty than their evidence has.
import { h } from '../core/dom.js';
import { estimateOf, isFirmRate, isLooping, isThinRate, outOf, rateOrCounts, repeats, scaleSetters } from '../core/evidence.js';
import { count, plural, rate } from '../core/format.js';
import { highest } from '../core/lists.js';
import { valueName } from '../core/wording.js';
import { interval } from './bars.js';
import { column, numeric, table } from './blocks.js';

const ROWS_SHOWN = 8;
const SUSPECTS_NAMED = 5;

/** Where the track ends that these groups' intervals share. */
export const trackTop = (groups) => highest(scaleSetters(groups).map((group) => estimateOf(group).rateHigh));

/** A thin rate gets an empty track. Its interval would mostly lie past the end, and what showed would look narrow. */
export function rateInterval(group, top) {
  const { rateLow, rate: value, rateHigh } = estimateOf(group);
  return interval(isThinRate(group) ? {} : { low: rateLow / top, value: value / top, high: rateHigh / top });
}

/** What stands under a rate, so that it is not taken for more than it is. */
export function rateCaveat(group) {
  const { rate: value, rateLow, rateHigh } = estimateOf(group);
  const range = `95% interval ${rate(rateLow)} to ${rate(rateHigh)}`;
  const loops = `${count(repeats(group))} in crash loops`;
  if (isThinRate(group)) return isLooping(group) ? `${loops}. Too few others for a rate` : 'Too few sessions for a rate';
  const died = `${count(group.oomSessions)} died`;
  return isLooping(group) ? `${died}, ${loops}. Without those ${rate(value)}, ${range}` : `${died} · ${range}`;
}

/** Nothing where some of the deaths name no install, since the count would then mislead. */
export const onInstalls = ({ affectedInstalls, withoutRepeats }) =>
  affectedInstalls > 0 && affectedInstalls >= withoutRepeats.independentOoms
    ? `, on ${plural(affectedInstalls, 'install')}`
    : '';

/** The groups of one dimension, in the order given. */
export function rateTable(view, dimension, heading, groups) {
  const top = trackTop(groups);
  const deaths = (group) => view.link('sessions', { [dimension]: group[dimension], ending: 'oom', counted: true });
  const name = (group) => h('a', { href: deaths(group) }, valueName(group[dimension]));
  const figure = (group) => [
    rateOrCounts(group),
    isLooping(group) &&
      h('small', isThinRate(group) ? 'a crash loop' : `${rate(group.withoutRepeats.rate)} without loops`),
  ];
  const layout = [
    column(heading, name),
    numeric('Sessions', (group) => count(group.sessions)),
    numeric('OOM rate', figure),
    column('95% interval', (group) =>
      isThinRate(group) ? h('span.muted.small', 'Too few to tell') : rateInterval(group, top),
    ),
  ];
  const suspects = suspectsAmong(groups).filter((group) => groups.indexOf(group) >= ROWS_SHOWN);
  const named = (group, i) => [i > 0 && ', ', name(group), ` (${outOf(group.oomSessions, group.sessions)})`];
  return [
    table(layout, groups, ROWS_SHOWN),
    suspects.length > 0 &&
      h(
        'p.muted.small',
        'Further down, high but on too few installs to rank: ',
        suspects.slice(0, SUSPECTS_NAMED).map(named),
        suspects.length > SUSPECTS_NAMED && ` and ${count(suspects.length - SUSPECTS_NAMED)} more`,
        '.',
      ),
  ];
}

/** Those of few deaths that are still likely to be worse than all the groups together. Most installs first. */
function suspectsAmong(groups) {
  const total = (name) => groups.reduce((sum, group) => sum + group.withoutRepeats[name], 0);
  const overall = total('oomSessions') / total('sessions');
  return groups
    .filter((group) => !isFirmRate(group) && group.withoutRepeats.rateLow > overall)
    .sort((a, b) => b.withoutRepeats.independentOoms - a.withoutRepeats.independentOoms || b.oomSessions - a.oomSessions);
}
