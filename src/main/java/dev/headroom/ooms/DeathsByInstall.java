package dev.headroom.ooms;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.headroom.query.Installs;
import org.jspecify.annotations.Nullable;

/** Counts one group's {@link DeadSessions} as {@link Installs#deadByGroup} counts their rows. */
final class DeathsByInstall {
    /** An install's entry is twice its deaths, plus this if any was an OOM. */
    private static final int HAD_OOM = 1;

    private final LongIntHashMap entries;
    private final LongHashSet daysWithOom;
    private long withOom;
    private long repeatOoms;
    private long kills;
    private int worstDeaths;
    private long worstInstall;
    private long worstStart;

    DeathsByInstall(int expectedDeaths) {
        entries = new LongIntHashMap(expectedDeaths);
        daysWithOom = new LongHashSet(expectedDeaths);
    }

    void add(long install, long startedAt, boolean ofOom) {
        kills += ofOom ? 0 : 1;
        if (install == DeadSessions.ANONYMOUS) {
            return;
        }
        int entry = entries.addTo(install, 2);
        if (ofOom && (entry & HAD_OOM) == 0) {
            entries.addTo(install, HAD_OOM);
            withOom++;
        }
        if (ofOom && !daysWithOom.add(DeadSessions.installDay(install, startedAt))) {
            repeatOoms++;
        }
        int deaths = entry / 2;
        if (deaths > worstDeaths || (deaths == worstDeaths && install < worstInstall)) {
            worstDeaths = deaths;
            worstInstall = install;
            worstStart = startedAt;
        }
    }

    boolean hasInstalls() {
        return !entries.isEmpty();
    }

    /** The hash of the install that died most often. */
    long worstInstall() {
        return worstInstall;
    }

    /** When that install started one of its sessions that died. */
    long worstStart() {
        return worstStart;
    }

    Installs.Dead figures(@Nullable String worstId) {
        return new Installs.Dead(
                entries.size(), withOom, repeatOoms, daysWithOom.size() - withOom, kills, worstDeaths, worstId);
    }
}
