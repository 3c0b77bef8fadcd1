package dev.headroom.incidents;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rise in deaths. Like every rate, it counts a session in the hour of its start.
 *
 * @param until null if it was going on at the end of the window
 * @param where the dimensions and values that its sessions share. None where the rise is everywhere
 * @param rollout the version, build or attribute among those that the rise came with
 * @param deaths OOMs and kills
 * @param expected the deaths that the app's history predicts for the same sessions
 * @param installs those that the dead belong to
 * @param what {@code where} in words, as in {@code Acme on API 34}
 * @param link the REST path of exactly its dead sessions
 * @param hours its slice's deaths in each hour, from some time before it
 */
public record Incident(
        Instant since,
        @Nullable Instant until,
        boolean ongoing,
        Map<String, Object> where,
        boolean everywhere,
        @Nullable Map<String, Object> rollout,
        long deaths,
        double expected,
        long installs,
        String what,
        String summary,
        String link,
        List<Hour> hours) {

    /** In {@code weight}, all the deaths of an install in a crash loop together count as about one. */
    public record Hour(Instant at, long deaths, double weight) {}
}
