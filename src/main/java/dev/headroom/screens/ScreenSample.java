package dev.headroom.screens;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What one group's figures rest on. Deaths are rare, so they have a sample of their own.
 *
 * @param sessions with {@code deaths}, an exact count
 */
public record ScreenSample(long sessions, int sampledSessions, long deaths, int sampledDeaths) {
    /** Whether every session was read, so that visits, sessions and peaks are exact. */
    @JsonProperty
    public boolean visitsExact() {
        return sampledSessions >= sessions;
    }

    /** Whether every death was read. */
    @JsonProperty
    public boolean deathsExact() {
        return sampledDeaths >= deaths;
    }

    long inAllSessions(long sampled) {
        return visitsExact() ? sampled : Math.round((double) sampled * sessions / sampledSessions);
    }

    long inAllDeaths(long sampled) {
        return deathsExact() ? sampled : Math.round((double) sampled * deaths / sampledDeaths);
    }
}
