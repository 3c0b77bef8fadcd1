package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import dev.headroom.reports.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An incident as a sentence: "Since 14:00 UTC yesterday, Acme on API 34: 222 deaths, where 3 were expected." */
final class IncidentWords {
    private static final DateTimeFormatter HOUR =
            DateTimeFormatter.ofPattern("HH:mm 'UTC'", Locale.US).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("'on' MMM d", Locale.US);

    /** These read best first, and in this order. Attributes come last. */
    private static final List<Dimension> LEADING =
            List.of(Dimension.MANUFACTURER, Dimension.MODEL, Dimension.APP_VERSION, Dimension.BUILD);

    /** Sessions run in these, and on the others. */
    private static final List<Dimension> IN = List.of(Dimension.PROCESS, Dimension.ENVIRONMENT, Dimension.FOREGROUND);

    private IncidentWords() {}

    static String what(Map<Dimension, String> where) {
        var words = new StringJoiner(" ").setEmptyValue("everywhere");
        List<Dimension> ordered = where.keySet().stream()
                .sorted(Comparator.comparing(Dimension::isAttribute)
                        .thenComparing(
                                dimension -> LEADING.contains(dimension) ? LEADING.indexOf(dimension) : LEADING.size()))
                .toList();
        for (Dimension dimension : ordered) {
            if (!dimension.equals(ordered.get(0))) {
                words.add(dimension.isAttribute() ? "with" : IN.contains(dimension) ? "in" : "on");
            }
            words.add(term(dimension, where.getOrDefault(dimension, Dimension.UNKNOWN)));
        }
        return words.toString();
    }

    static String summary(
            Instant since,
            @Nullable Instant until,
            String what,
            long deaths,
            double expected,
            @Nullable String rollout,
            Instant now) {
        String when =
                until == null ? "Since " + time(since, now) : "From " + time(since, now) + " to " + time(until, now);
        long rounded = Math.round(expected);
        String usual = expected < 1 ? "less than 1 was" : rounded == 1 ? "1 was" : Words.format("%,d were", rounded);
        return Words.format("%s, %s: %,d deaths, where %s expected.", when, what, deaths, usual)
                + (rollout == null ? "" : " It follows the rollout of " + rollout + ".");
    }

    static String term(Dimension dimension, String value) {
        if (dimension.isAttribute()) {
            return value.equals(Dimension.UNKNOWN)
                    ? "no " + dimension.attributeKey()
                    : dimension.attributeKey() + "=" + value;
        }
        if (value.equals(Dimension.UNKNOWN)) {
            return "an unknown " + dimension.label();
        }
        return switch (dimension.label()) {
            case "manufacturer", "model" -> value;
            case "appVersion" -> "version " + value;
            case "apiLevel" -> "API " + value;
            case "deviceClass" -> value + " heaps";
            case "ramTier" -> value + " of RAM";
            case "largeHeap" -> value.equals("true") ? "large heaps" : "normal heaps";
            case "foreground" -> value.equals("true") ? "foreground sessions" : "background sessions";
            default -> dimension.label() + " " + value;
        };
    }

    private static String time(Instant time, Instant now) {
        LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        return HOUR.format(time) + " "
                + (day.equals(today) ? "today" : day.equals(today.minusDays(1)) ? "yesterday" : DAY.format(day));
    }
}
