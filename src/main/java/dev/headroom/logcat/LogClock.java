package dev.headroom.logcat;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.text.Cursor;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Reads the time at the start of each line, and fills in what the format leaves out. */
final class LogClock {
    private static final long DAY = 86_400_000;
    private static final long FIRST_EPOCH_SECOND = 500_000_000;

    private final LogTimes times;
    private final LogYears years;
    private final long undatedStart;
    private @Nullable Long monotonicStart;
    private long undatedEnd;
    private long daysPassed;
    private long at;
    private boolean timed;
    private boolean dated;

    // Where the log tells its year only after some lines, the later ones keep to the guess, and all move at the end.
    private int yearsOff;
    private long correction;

    // Most lines share their minute with the line before.
    private String minute = "";
    private long minuteAt;

    LogClock(LogTimes times) {
        this.times = times;
        years = new LogYears(times.year(), times.now());
        LocalDate today = LocalDate.ofInstant(times.now(), times.zone());
        undatedStart = today.minusDays(1).atStartOfDay(times.zone()).toInstant().toEpochMilli();
        at = undatedStart;
    }

    /** The last time read. Until there is one, lines are a millisecond apart. */
    long at() {
        return at;
    }

    boolean timed() {
        return timed;
    }

    /** Whether a time that was read is a real one. Lines before the first date have none. */
    boolean isDated(long time) {
        return dated && (time <= undatedStart || time > undatedEnd);
    }

    void nextLine() {
        at += timed ? 0 : 1;
    }

    /** What to add to every time that was read. */
    long correction() {
        return correction;
    }

    /** Takes the first line of a bug report: "== dumpstate: 2025-03-22 14:10:00". */
    void readReportHeading(String line) {
        LocalDate day = date(line, "== dumpstate: ".length());
        if (day != null) {
            years.endsOn(day);
        }
    }

    void set(long epochMillis) {
        if (!dated) {
            undatedEnd = timed ? at : at - 1;
        }
        at = epochMillis - correction;
        timed = true;
        dated = true;
    }

    /** Reads the time at {@code from}, and returns where it ends: {@code from} if there is none. */
    int read(String line, int from) {
        try {
            if (fits(line, from, "00-00 00:00:00")) {
                return dateAndTime(line, from, from);
            }
            if (fits(line, from, "0000-00-00 00:00:00")) {
                return dateAndTime(line, from, from + "0000-".length());
            }
        } catch (DateTimeException e) {
            return from;
        }
        return fits(line, from, "00:00:00") ? timeOfDay(line, from) : seconds(line, from);
    }

    private int dateAndTime(String line, int from, int month) {
        int second = month + "00-00 00:00:".length();
        int end = afterFraction(line, second + 2);
        long millis = number(line, second, 2) * 1000L + millis(line, second + 2, end);
        boolean zoned = fits(line, end, " +0000") || fits(line, end, " -0000");
        if (zoned || minute.length() != second - from || !line.startsWith(minute, from)) {
            var monthDay = MonthDay.of(number(line, month, 2), number(line, month + 3, 2));
            var timeOfDay = LocalTime.of(number(line, month + 6, 2), number(line, month + 9, 2));
            LocalDate date = month > from
                    ? asGuessed(monthDay.atYear(number(line, from, 4)))
                    : years.dateOf(monthDay, timeOfDay);
            LocalDateTime local = date.atTime(timeOfDay);
            ZoneId zone = zoned ? ZoneOffset.of(line.substring(end + 1, end + 6)) : times.zone();
            // When clocks go back, the hour that comes twice is the later one if the log has come that far.
            var time = local.atZone(zone);
            boolean secondPass = dated && time.toInstant().toEpochMilli() < at - DAY / 48;
            minuteAt = (secondPass ? time.withLaterOffsetAtOverlap() : time)
                    .toInstant()
                    .toEpochMilli();
            minute = zoned ? "" : line.substring(from, second);
            years.passed(date);
        }
        if (years.isGuessing() && month == from) {
            findYearInMessage(line, from, end);
        }
        set(minuteAt + millis + correction);
        return zoned ? end + 6 : end;
    }

    /**
     * A tombstone's "Timestamp:", or an app's own logger, repeats the line's day and minute with the year before them.
     */
    private void findYearInMessage(String line, int from, int message) {
        int day = line.indexOf(line.substring(from, from + "00-00".length()), message);
        if (day >= 0 && line.regionMatches(day + "00-00 ".length(), line, from + "00-00 ".length(), "00:00".length())) {
            LocalDate date = date(line, day - "0000-".length());
            if (date != null) {
                asGuessed(date);
            }
        }
    }

    /** A date in full, which may be the first to show that the year was guessed wrong. */
    private LocalDate asGuessed(LocalDate date) {
        if (years.isGuessing()) {
            yearsOff = years.confirm(date);
            ZonedDateTime noon = date.atTime(LocalTime.NOON).atZone(times.zone());
            correction = Duration.between(noon.minusYears(yearsOff), noon).toMillis();
        }
        return date.minusYears(yearsOff);
    }

    private static @Nullable LocalDate date(String line, int from) {
        try {
            return fits(line, from, "0000-00-00") ? LocalDate.parse(line.substring(from, from + 10)) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private int timeOfDay(String line, int from) {
        int end = afterFraction(line, from + 8);
        long seconds = number(line, from, 2) * 3600L + number(line, from + 3, 2) * 60L + number(line, from + 6, 2);
        long time = undatedStart + daysPassed * DAY + seconds * 1000 + millis(line, from + 8, end);
        if (timed && !dated && time < at - DAY / 2) {
            daysPassed++;
            time += DAY;
        }
        at = dated ? at : time;
        timed = true;
        return end;
    }

    /** Seconds since 1970 or since boot. */
    private int seconds(String line, int from) {
        int dot = from;
        while (dot - from < 10 && fits(line, dot, "0")) {
            dot++;
        }
        int end = afterFraction(line, dot);
        if (dot == from || !fits(line, dot, ".000") || (end - dot - 1) % 3 != 0 || !fits(line, end, " ")) {
            return from;
        }
        long seconds = Long.parseLong(line, from, dot, 10);
        long millis = seconds * 1000 + millis(line, dot, end);
        if (seconds >= FIRST_EPOCH_SECOND) {
            set(millis);
        } else if (!dated) {
            monotonicStart = requireNonNullElse(monotonicStart, millis);
            at = undatedStart + millis - monotonicStart;
            timed = true;
        }
        return end;
    }

    /** Whether the text has this shape, in which 0 stands for any digit. */
    private static boolean fits(String line, int from, String shape) {
        if (from + shape.length() > line.length()) {
            return false;
        }
        for (int i = 0; i < shape.length(); i++) {
            char c = line.charAt(from + i);
            if (shape.charAt(i) == '0' ? !Cursor.isDigit(c) : c != shape.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int afterFraction(String line, int dot) {
        int end = fits(line, dot, ".0") ? dot + 1 : dot;
        while (end > dot && end < line.length() && Cursor.isDigit(line.charAt(end))) {
            end++;
        }
        return end;
    }

    private static int millis(String line, int dot, int end) {
        int millis = 0;
        for (int i = dot + 1; i <= dot + 3; i++) {
            millis = millis * 10 + (i < end ? line.charAt(i) - '0' : 0);
        }
        return millis;
    }

    private static int number(String line, int from, int digits) {
        return Integer.parseInt(line, from, from + digits, 10);
    }
}
