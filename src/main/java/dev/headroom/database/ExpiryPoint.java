package dev.headroom.database;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** A time and the retention settings, which together say what has expired. */
record ExpiryPoint(Instant time, int rawDays, int rollupMonths) {
    ExpiryPoint(Instant time, Retention retention) {
        this(time, retention.rawDays(), retention.rollupMonths());
    }

    /** The start of the oldest day of raw data that is kept. */
    Instant rawStart() {
        return time.minus(Duration.ofDays(rawDays)).truncatedTo(ChronoUnit.DAYS);
    }

    /** The start of the oldest month of rollups that is kept. */
    Instant rollupStart() {
        return LocalDate.ofInstant(time, ZoneOffset.UTC)
                .minusMonths(rollupMonths)
                .withDayOfMonth(1)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC);
    }

    ExpiryPoint later(Duration by) {
        return new ExpiryPoint(time.plus(by), rawDays, rollupMonths);
    }

    /** The point that keeps whatever either of the two keeps. */
    ExpiryPoint notPast(ExpiryPoint other) {
        return new ExpiryPoint(
                time.isBefore(other.time) ? time : other.time,
                Math.max(rawDays, other.rawDays),
                Math.max(rollupMonths, other.rollupMonths));
    }

    boolean hasLowerSettingThan(ExpiryPoint other) {
        return rawDays < other.rawDays || rollupMonths < other.rollupMonths;
    }
}
