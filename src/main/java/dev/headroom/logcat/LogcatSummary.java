package dev.headroom.logcat;

import java.util.List;

/**
 * How much of a log was of use.
 *
 * @param linesUsed lines that gave an event or a growth limit
 * @param warnings what looked like an event but could not be read, and why
 */
public record LogcatSummary(long linesUsed, long linesSkipped, int processes, List<String> warnings) {}
