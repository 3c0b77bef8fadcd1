package dev.headroom.query;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.telemetry.Attributes;
import dev.headroom.telemetry.GrowthLimits;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request's query string. Each parameter must be asked for, so that a misspelt one is a 400 and not a wrong answer.
 */
public final class Parameters {
    public static final Duration DEFAULT_LENGTH = Duration.ofDays(7);
    private static final int MAX_DIMENSIONS = Dimension.FIXED.size() + Attributes.MAX_COUNT;
    private static final Instant EARLIEST = Instant.parse("2000-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("3000-01-01T00:00:00Z");

    private final Map<String, String[]> given;
    private final Set<String> known = new TreeSet<>();

    public Parameters(HttpServletRequest request) {
        given = request.getParameterMap();
    }

    /** Reads the parameters that all reports share, and ends the reading: ask for a report's own first. */
    public Query query(App app, Instant now) {
        return query(app, now, DEFAULT_LENGTH, List.of(Dimension.DEVICE_CLASS));
    }

    /** The same, for a report with defaults of its own. */
    public Query query(App app, Instant now, Duration defaultLength, List<Dimension> defaultGroups) {
        Instant to = requireNonNullElse(time("to"), now.plusMillis(1));
        Instant from = requireNonNullElse(time("from"), to.minus(defaultLength));
        Window window = Window.covering(from, to);
        if (from.isAfter(to) || window.from().equals(window.to())) {
            throw Refusal.badRequest("from (" + from + ") must be before to (" + to + ").");
        }
        Map<Dimension, Set<String>> filters = new TreeMap<>();
        Dimension.FIXED.forEach(dimension -> known.add(dimension.label()));
        known.add("attribute.KEY");
        for (String name : given.keySet()) {
            Dimension.named(name)
                    .ifPresent(dimension -> filters.put(
                            dimension,
                            all(name).stream().map(dimension::checked).collect(Collectors.toSet())));
        }
        var query = new Query(app, window, groupBy(defaultGroups), filters, interval());
        if (query.dimensions().size() > MAX_DIMENSIONS) {
            throw Refusal.badRequest("A query names at most " + MAX_DIMENSIONS + " dimensions.");
        }
        end();
        return query;
    }

    /** The same, for an answer that takes only a window and filters. */
    public Query ungroupedQuery(App app, Instant now) {
        Query query = query(app, now, DEFAULT_LENGTH, List.of());
        if (!query.groupBy().isEmpty() || query.interval() != null) {
            throw Refusal.badRequest("This answer can't be grouped. Leave out groupBy and interval; filters work.");
        }
        return query;
    }

    /** Refuses any parameter that nobody has asked for. */
    public void end() {
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw Refusal.badRequest("Unknown parameter '" + name + "'. This call takes "
                        + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
            }
        }
    }

    public @Nullable String text(String name) {
        List<String> values = all(name);
        if (values.size() > 1) {
            throw Refusal.badRequest(name + " is given more than once.");
        }
        return values.isEmpty() ? null : Text.name(values.get(0));
    }

    /** A text that is to be stored. A form's empty field leaves it out. */
    public @Nullable String name(String parameter) {
        String text = text(parameter);
        if (text != null && text.length() > Text.MAX_NAME) {
            throw Refusal.badRequest(parameter + " is over " + Text.MAX_NAME + " characters.");
        }
        return text == null || text.isEmpty() ? null : text;
    }

    public @Nullable Boolean flag(String name) {
        String text = text(name);
        if (text != null && !text.matches("true|false")) {
            throw Refusal.badRequest(name + " takes true or false, not '" + text + "'.");
        }
        return text == null ? null : Boolean.valueOf(text);
    }

    /** One of an enum's constants, as it prints. */
    public <E extends Enum<E>> E choice(String name, E standard) {
        return requireNonNullElse(choice(name, standard.getDeclaringClass()), standard);
    }

    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String text = text(name);
        List<E> choices = List.of(type.getEnumConstants());
        return text == null
                ? null
                : choices.stream()
                        .filter(choice -> choice.toString().equals(text))
                        .findAny()
                        .orElseThrow(
                                () -> Refusal.badRequest(name + " takes one of " + choices + ", not '" + text + "'."));
    }

    public int integer(String name, int min, int max, int standard) {
        String text = text(name);
        if (text != null
                && !(text.matches("\\d{1,9}") && Integer.parseInt(text) >= min && Integer.parseInt(text) <= max)) {
            throw Refusal.badRequest(
                    name + " takes a whole number from " + min + " to " + max + ", not '" + text + "'.");
        }
        return text == null ? standard : Integer.parseInt(text);
    }

    /** The parameter {@code growthLimitBytes}. A form's empty field leaves it out. */
    public @Nullable Long growthLimit() {
        String name = "growthLimitBytes";
        String text = requireNonNullElse(text(name), "");
        if (text.isEmpty()) {
            return null;
        }
        if (!text.matches("\\d{1,18}")) {
            throw Refusal.badRequest(
                    name + " takes Runtime.maxMemory() in bytes, as in 268435456, not '" + text + "'.");
        }
        long bytes = Long.parseLong(text);
        GrowthLimits.fault(name, bytes).ifPresent(fault -> {
            throw Refusal.badRequest(fault);
        });
        return bytes;
    }

    public @Nullable Double decimal(String name, double min, double max) {
        String text = text(name);
        if (text != null
                && !(text.matches("\\d*\\.?\\d+")
                        && Double.parseDouble(text) >= min
                        && Double.parseDouble(text) <= max)) {
            throw Refusal.badRequest(name + " takes a number from " + min + " to " + max + ", not '" + text + "'.");
        }
        return text == null ? null : Double.valueOf(text);
    }

    private List<String> all(String name) {
        known.add(name);
        return List.of(given.getOrDefault(name, new String[0]));
    }

    private @Nullable Instant time(String name) {
        String text = text(name);
        if (text == null) {
            return null;
        }
        Instant time;
        try {
            if (text.matches("\\d{1,18}")) {
                time = Instant.ofEpochMilli(Long.parseLong(text));
            } else {
                // An offset's unescaped + arrives as a space.
                time = OffsetDateTime.parse(text.contains("T") ? text.replace(' ', '+') : text + "T00:00Z")
                        .toInstant();
            }
        } catch (DateTimeParseException e) {
            time = Instant.MAX;
        }
        // Seconds mistaken for milliseconds fall in 1970. Zero plainly means "from the beginning".
        if ((time.isBefore(EARLIEST) && !time.equals(Instant.EPOCH)) || time.isAfter(LATEST)) {
            throw Refusal.badRequest(name
                    + " takes epoch milliseconds, a date, or ISO 8601 with a zone, as in 2027-01-02T15:00:00Z, not '"
                    + text + "'.");
        }
        return time;
    }

    private List<Dimension> groupBy(List<Dimension> standard) {
        List<String> lists = all("groupBy");
        if (lists.isEmpty()) {
            return standard;
        }
        return lists.stream()
                .flatMap(list -> Stream.of(list.split(",")))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(name -> Dimension.named(name)
                        .orElseThrow(() -> Refusal.badRequest("groupBy has no dimension '" + name + "'. It takes "
                                + Dimension.FIXED + " and attribute.KEY.")))
                .toList();
    }

    private @Nullable ChronoUnit interval() {
        String text = text("interval");
        return text == null
                ? null
                : switch (text) {
                    case "hour" -> ChronoUnit.HOURS;
                    case "day" -> ChronoUnit.DAYS;
                    default -> throw Refusal.badRequest("interval takes hour or day, not '" + text + "'.");
                };
    }
}
