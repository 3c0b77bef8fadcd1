package dev.headroom.logcat;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What logcat's times leave out.
 *
 * @param year for lines without one; if null, what the log tells elsewhere, or else the latest that is not in the
 *     future
 * @param zone the device's, for times without one
 * @param now a log without dates is put on the day before
 */
public record LogTimes(@Nullable Integer year, ZoneId zone, Instant now) {}
