package dev.headroom.gate;

/**
 * One release's sessions, and how many of them died in one way.
 *
 * @param sessions without the repeats
 * @param deaths at most one for each install and day
 * @param repeats an install's further deaths that day. They are no sessions either, or a crash loop would lower the
 *     rate
 */
record DeathCounts(long sessions, long deaths, long repeats) {
    static final DeathCounts NONE = new DeathCounts(0, 0, 0);

    DeathCounts plus(DeathCounts other) {
        return new DeathCounts(sessions + other.sessions, deaths + other.deaths, repeats + other.repeats);
    }

    /** 0 without sessions. */
    double rate() {
        return sessions == 0 ? 0 : (double) deaths / sessions;
    }
}
