package dev.headroom.logcat;

import dev.headroom.text.UnreadableTextException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Finds the year, which logcat's usual formats leave out.
 *
 * <p>A device logs with its clock unset for a while after it boots, so one line says little about the next. Each date
 * gets the latest year that is not in the future, unless the log merely runs on from the day before. With a given year,
 * a date close to that of the line before goes on from it, over New Year too, and any other gets the given one.
 */
final class LogYears {
    /** The buffers of a dump each start again a little earlier. */
    private static final int MAX_DAYS_BACK = 7;

    private static final int MAX_DAYS_ON = 31;

    /** The easternmost zone, and an hour for a clock that runs fast. */
    private static final ZoneOffset FURTHEST_AHEAD = ZoneOffset.ofHours(15);

    private static final int ANDROIDS_FIRST = 2008;

    private final @Nullable Integer given;
    private LocalDateTime latest;
    private @Nullable LocalDate previous;
    private boolean known;
    private boolean guessed;

    LogYears(@Nullable Integer given, Instant now) {
        this.given = given;
        latest = LocalDateTime.ofInstant(now, FURTHEST_AHEAD);
        known = given != null;
    }

    /** A bug report starts with the day on which it was taken. */
    void endsOn(LocalDate day) {
        if (!guessed && isPlausible(day.getYear())) {
            latest = day.plusDays(1).atTime(LocalTime.MAX);
            known = true;
        }
    }

    /** Whether lines have been given a year that nothing confirms. */
    boolean isGuessing() {
        return guessed && !known;
    }

    /**
     * Takes a date in full that the log gives for its present, and returns by how many years the guess is too early.
     */
    int confirm(LocalDate date) {
        LocalDate guess = isPlausible(date.getYear()) ? nearPrevious(MonthDay.from(date)) : null;
        known |= guess != null;
        return guess == null ? 0 : date.getYear() - guess.getYear();
    }

    void passed(LocalDate date) {
        previous = date;
    }

    LocalDate dateOf(MonthDay day, LocalTime time) {
        guessed |= !known;
        LocalDate near = nearPrevious(day);
        if (near != null && !near.isAfter(latest.toLocalDate().plusDays(1)) && (given != null || runsOnTo(near))) {
            return near;
        }
        if (given != null) {
            if (!day.isValidYear(given)) {
                throw new UnreadableTextException(
                        "The log has lines of February 29, but " + given + " is no leap year");
            }
            return day.atYear(given);
        }
        int year = latest.getYear();
        while (!day.isValidYear(year) || day.atYear(year).atTime(time).isAfter(latest)) {
            year--;
        }
        return day.atYear(year);
    }

    private boolean runsOnTo(LocalDate date) {
        return date.equals(previous) || date.minusDays(1).equals(previous);
    }

    private @Nullable LocalDate nearPrevious(MonthDay day) {
        if (previous == null) {
            return null;
        }
        LocalDate earliest = previous.minusDays(MAX_DAYS_BACK);
        int year = earliest.getYear() + (day.isBefore(MonthDay.from(earliest)) ? 1 : 0);
        if (given != null && !day.isValidYear(year)) {
            return null;
        }
        // With a guessed year that has no February 29, the day is still the one after the 28th.
        LocalDate date = LocalDate.of(year, day.getMonth(), 1).plusDays(day.getDayOfMonth() - 1L);
        return date.isAfter(previous.plusDays(MAX_DAYS_ON)) ? null : date;
    }

    private boolean isPlausible(int year) {
        return year >= ANDROIDS_FIRST && year <= latest.getYear();
    }
}
