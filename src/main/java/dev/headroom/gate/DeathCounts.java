package dev.headroom.gate;

/**
 * One version's sessions and deaths.
 *
 * @param sessions without the repeats
 * @param oomSessions at most one for each install and day
 * @param repeatOoms an install's further deaths that day. They are no sessions either, or a crash loop would lower the rate
 */
record DeathCounts(long sessions, long oomSessions, long repeatOoms) {
    static final DeathCounts NONE = new DeathCounts(0, 0, 0);

    DeathCounts plus(DeathCounts other) {
        return new DeathCounts(sessions + other.sessions, oomSessions + other.oomSessions, repeatOoms + other.repeatOoms);
    }
}
