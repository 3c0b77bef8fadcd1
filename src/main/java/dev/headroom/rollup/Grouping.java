package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import dev.headroom.http.Refusal;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.GroupOrder;
import dev.headroom.query.Query;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers a query's groups within a bound on memory, and turns each into its figures as soon as it is whole. */
final class Grouping<T> {
    private static final int MAX_GROUPS = 100_000;
    /** Of the tallies in memory at once. */
    private static final long MAX_BYTES = 64 << 20;

    private final Query query;

    private final Figures<T> figures;
    private final List<Group<T>> finished = new ArrayList<>();
    /** The groups of the current interval. */
    private final Map<List<String>, Summary> open = new HashMap<>();

    private final GroupOrder order = new GroupOrder();

    private @Nullable Instant interval;
    private long bytes;

    Grouping(Query query, Figures<T> figures) {
        this.query = query;
        this.figures = figures;
    }

    /** The rows of a series must come in the order of their times. */
    void add(@Nullable Instant start, List<String> group, Consumer<Summary> addition) {
        if (!Objects.equals(start, interval)) {
            finishInterval();
            interval = start;
        }
        Summary summary = open.computeIfAbsent(group, added -> new Summary());
        bytes -= summary.bytes();
        addition.accept(summary);
        bytes += summary.bytes();
        if (bytes > MAX_BYTES || open.size() + finished.size() > MAX_GROUPS) {
            throw Refusal.badRequest(
                    "The answer would have too many groups. Group by less, filter, or shorten the window.");
        }
    }

    List<Group<T>> finish() {
        finishInterval();
        return finished;
    }

    private void finishInterval() {
        List<GroupKey> keys = open.keySet().stream()
                .map(values -> new GroupKey(interval, query.groupBy(), values))
                .toList();
        for (GroupKey key : order.sorted(keys, own -> own)) {
            Summary summary = requireNonNull(open.get(key.values()));
            T result = summary.isEmpty() ? null : figures.of(key, summary);
            if (result != null) {
                finished.add(new Group<>(key, result));
            }
        }
        open.clear();
        bytes = 0;
    }
}
