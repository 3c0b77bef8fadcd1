package dev.headroom.reports;

import dev.headroom.query.Installs;

/**
 * The OOM rate as the release gate counts it: an install dies at most once a day, and its further dead sessions are
 * left out. One phone in a crash loop can start hundreds, which says little about the fleet.
 *
 * @param independentOoms the installs behind {@code oomSessions}, where a session without an install id is one by
 *     itself
 * @param rateLow with {@code rateHigh}, Wilson's 95% interval for a sample of only that many deaths, since those of one
 *     install on several days are not independent evidence
 */
public record WithoutRepeats(
        long sessions, long oomSessions, long independentOoms, double rate, double rateLow, double rateHigh) {

    /** The rows can be seconds ahead of the rollups, so their counts are held to what the rollups leave room for. */
    static WithoutRepeats of(OomRate all, Installs.Dead dead) {
        long repeats = Math.min(dead.repeatOoms(), Math.max(0, all.oomSessions() - 1));
        long sessions = all.sessions() - repeats;
        long ooms = all.oomSessions() - repeats;
        long independent = Math.max(Math.min(1, ooms), ooms - dead.laterDayOoms());
        var interval = WilsonInterval.of(
                (double) independent, ooms == 0 ? (double) sessions : (double) sessions * independent / ooms);
        return new WithoutRepeats(
                sessions, ooms, independent, (double) ooms / sessions, interval.low(), interval.high());
    }
}
