// How much a rate can bear. One death in one session is a fact, and is shown as one, but it is no rate of 100%.
import { count, rate } from './format.js';

/** With fewer hits than this, a rate's 95% interval spans more than a factor of five. */
const ENOUGH_HITS = 5;
/** With this many trials, even a rate of few hits is known to be small: 4 of 50 is below 19%. */
const ENOUGH_TRIALS = 50;
/** The p99 of fewer readings is just their highest. */
export const ENOUGH_READINGS = 100;
/** Crash loops are worth a word once they make up this much of the deaths. */
const LOOPING_SHARE = 0.2;

export const isThin = (hits, trials) => hits < ENOUGH_HITS && trials < ENOUGH_TRIALS;

export const outOf = (hits, trials) => `${count(hits)} of ${count(trials)}`;

/** As a percentage or, where that would claim too much, as its two counts. */
export const shareOf = (hits, trials, format = rate) =>
  !trials ? format(null) : isThin(hits, trials) ? outOf(hits, trials) : format(hits / trials);

// The rest are about a group of the OOM rate. One phone is one witness, however often it died.

export const isThinRate = ({ withoutRepeats }) => isThin(withoutRepeats.independentOoms, withoutRepeats.sessions);

/** Whether enough installs died for the rate's size to mean something, as it must to lead a ranking. */
export const isFirmRate = ({ withoutRepeats }) => withoutRepeats.independentOoms >= ENOUGH_HITS;

/** The dead sessions of installs that had already died that day. */
export const repeats = (group) => group.oomSessions - group.withoutRepeats.oomSessions;

export const isLooping = (group) => repeats(group) > 1 && repeats(group) >= LOOPING_SHARE * group.oomSessions;

export const rateOrCounts = (group) => (isThinRate(group) ? outOf(group.oomSessions, group.sessions) : rate(group.rate));

/** The figures whose interval can be believed. The plain one takes every death for a witness of its own. */
export const estimateOf = (group) => (isLooping(group) ? group.withoutRepeats : group);

/** Firm rates by the least that they can be, then those of few deaths, and the thin ones last. */
export const worstFirst = (groups) =>
  groups.toSorted(
    (a, b) =>
      isFirmRate(b) - isFirmRate(a) ||
      isThinRate(a) - isThinRate(b) ||
      b.withoutRepeats.rateLow - a.withoutRepeats.rateLow,
  );

/** Five deaths in five sessions are real, and lead a ranking. But an axis that fits them would flatten all other rates. */
export const setsScale = (group) => isFirmRate(group) && group.withoutRepeats.sessions >= ENOUGH_TRIALS;

/** Those of the groups that may set an axis or, where none may, the one with most sessions. */
export function scaleSetters(groups) {
  const setters = groups.filter(setsScale);
  const bySize = groups.toSorted((a, b) => b.withoutRepeats.sessions - a.withoutRepeats.sessions);
  return setters.length ? setters : bySize.slice(0, 1);
}
