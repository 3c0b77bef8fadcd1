package dev.headroom.reports;

import dev.headroom.query.Installs;
import org.jspecify.annotations.Nullable;

/**
 * How many users die of memory. A figure that is not known is null.
 *
 * @param installs the distinct install ids that started a session
 * @param affectedInstalls those with a fatal OOM
 * @param diedInstalls those with a fatal OOM or a kill
 * @param installDeathRate {@code diedInstalls} over {@code installs}
 * @param worstInstallShare of all OOMs and kills, the share of the install that had most, {@code worstInstallId}
 */
public record InstallRate(
        @Nullable Long installs,
        long affectedInstalls,
        @Nullable Long diedInstalls,
        @Nullable Double installDeathRate,
        @Nullable Double worstInstallShare,
        @Nullable String worstInstallId,
        WithoutRepeats withoutRepeats) {

    /**
     * The dead are counted from rows, which can be seconds ahead of the rollups, and the installs are an estimate. So
     * each count is held to those that it is part of.
     */
    static InstallRate of(OomRate sessions, @Nullable Long counted, Installs.Dead dead, boolean hasAllRows) {
        long deaths = sessions.deaths();
        long affected = Math.min(dead.withOom(), sessions.oomSessions());
        long died = Math.min(dead.installs(), deaths);
        Long installs = counted == null ? null : Math.min(Math.max(counted, died), sessions.sessions());
        var withoutRepeats = WithoutRepeats.of(sessions, dead);
        // The row of a session with an OOM outlives raw retention, but that of a killed one does not.
        if (!hasAllRows && dead.kills() < sessions.killedSessions()) {
            return new InstallRate(installs, affected, null, null, null, null, withoutRepeats);
        }
        return new InstallRate(
                installs,
                affected,
                died,
                installs == null || installs == 0 ? null : (double) died / installs,
                died == 0 ? null : Math.min(1, (double) dead.worstDeaths() / deaths),
                died == 0 ? null : dead.worstId(),
                withoutRepeats);
    }
}
