package dev.headroom.logcat;

import java.util.List;

/**
 * How much of a log was of use.
 *
 * @param linesUsed lines that gave an event or a growth limit
 * @param correctionMillis what to add to all the times that the listener got, where the log told its year only later
 * @param warnings what looked like an event but could not be read, and why
 */
public record LogcatSummary(
        long linesUsed, long linesSkipped, int processes, long correctionMillis, List<String> warnings) {}
