package dev.headroom.rollup;

import static dev.headroom.query.Dimension.API_LEVEL;
import static dev.headroom.query.Dimension.APP_VERSION;
import static dev.headroom.query.Dimension.DEVICE_CLASS;
import static dev.headroom.query.Dimension.ENVIRONMENT;
import static dev.headroom.query.Dimension.FOREGROUND;
import static dev.headroom.query.Dimension.LARGE_HEAP;
import static dev.headroom.query.Dimension.MANUFACTURER;
import static dev.headroom.query.Dimension.MODEL;
import static dev.headroom.query.Dimension.ORIGIN;
import static dev.headroom.query.Dimension.PLAY_TIER;
import static dev.headroom.query.Dimension.PROCESS;
import static dev.headroom.query.Dimension.RAM_TIER;
import static dev.headroom.query.Dimension.STATE;

import dev.headroom.query.Dimension;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sets of dimensions by which rollup rows are kept, cheapest to read first.
 *
 * <p>Rows multiply with each dimension of a layout. So the dimensions with many values do not share one: each has a
 * <em>narrow</em> layout, beside class, version and environment alone, and their costs add up instead.
 *
 * <p>A row's cohort is its values in the order given here, with tabs between. A layout grows at its end, and an older
 * row, which stops short, reads as {@code unknown} there.
 */
enum Layout {
    RELEASE(3, measure -> true, DEVICE_CLASS, APP_VERSION, ENVIRONMENT, STATE),
    PLAY(4, measure -> measure == Measure.ANON, DEVICE_CLASS, APP_VERSION, ENVIRONMENT, STATE, PLAY_TIER),
    MAKER(5, Layout::ofSessions, DEVICE_CLASS, APP_VERSION, ENVIRONMENT),
    BUILD(6, Layout::ofSessions, DEVICE_CLASS, APP_VERSION, ENVIRONMENT),
    ATTRIBUTE(7, Layout::ofSessions, DEVICE_CLASS, APP_VERSION, ENVIRONMENT),
    PLATFORM(
            9,
            measure -> measure != Measure.INSTALLS,
            DEVICE_CLASS,
            APP_VERSION,
            API_LEVEL,
            PROCESS,
            ENVIRONMENT,
            RAM_TIER,
            LARGE_HEAP,
            ORIGIN,
            FOREGROUND,
            STATE,
            PLAY_TIER),
    /** A model has one maker, so the maker costs no rows here. */
    DEVICE(
            10,
            measure -> measure == Measure.SESSIONS,
            DEVICE_CLASS,
            APP_VERSION,
            API_LEVEL,
            PROCESS,
            ENVIRONMENT,
            RAM_TIER,
            LARGE_HEAP,
            ORIGIN,
            FOREGROUND,
            MODEL,
            MANUFACTURER);

    /** As stored. */
    final int number;

    /** A narrow layout's cohort has its own dimension's label and value before these. */
    @SuppressWarnings("ImmutableEnumChecker")
    final List<Dimension> dimensions;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Predicate<Measure> holds;

    Layout(int number, Predicate<Measure> holds, Dimension... dimensions) {
        this.number = number;
        this.holds = holds;
        this.dimensions = List.of(dimensions);
    }

    /** The narrow layout of a dimension, if it has one. */
    static @Nullable Layout narrowFor(Dimension dimension) {
        if (dimension.isAttribute()) {
            return ATTRIBUTE;
        }
        return dimension.equals(MANUFACTURER) ? MAKER : dimension.equals(Dimension.BUILD) ? BUILD : null;
    }

    /** The cheapest that can answer. There is none for some combinations of the dimensions that have many values. */
    static Optional<Layout> answering(Set<Dimension> asked, List<Measure> measures) {
        return Stream.of(values())
                .filter(layout -> measures.stream().allMatch(layout::holds) && layout.tellsApart(asked))
                .findFirst();
    }

    boolean holds(Measure measure) {
        return holds.test(measure);
    }

    boolean isNarrow() {
        return this == MAKER || this == BUILD || this == ATTRIBUTE;
    }

    /** Those of some dimensions that are not among its fixed ones. */
    List<Dimension> beyond(Set<Dimension> asked) {
        return asked.stream()
                .filter(dimension -> !dimensions.contains(dimension))
                .toList();
    }

    /** The cohort of some values in this layout's fixed dimensions. */
    String cohort(Map<Dimension, String> values) {
        var cohort = new StringJoiner("\t");
        dimensions.forEach(dimension -> cohort.add(values.getOrDefault(dimension, Dimension.UNKNOWN)));
        return cohort.toString();
    }

    /** What the cohorts of a narrow layout's dimension start with. The value follows, and then the fixed dimensions. */
    static String prefix(Dimension own) {
        return own.label() + "\t";
    }

    /** Reads a stored cohort. */
    Map<Dimension, String> values(String cohort) {
        String[] parts = cohort.split("\t", -1);
        Map<Dimension, String> values = new HashMap<>();
        int next = 0;
        if (isNarrow()) {
            values.put(Dimension.named(parts[next++]).orElseThrow(), parts[next++]);
        }
        for (int i = 0; i < dimensions.size() && next < parts.length; i++) {
            values.put(dimensions.get(i), parts[next++]);
        }
        return values;
    }

    private boolean tellsApart(Set<Dimension> asked) {
        List<Dimension> beyond = beyond(asked);
        return isNarrow() ? beyond.size() == 1 && narrowFor(beyond.get(0)) == this : beyond.isEmpty();
    }

    private static boolean ofSessions(Measure measure) {
        return measure.subject == Measure.Subject.SESSION && measure != Measure.INSTALLS;
    }
}
