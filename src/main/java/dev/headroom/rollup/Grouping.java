package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import dev.headroom.http.Refusal;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.releases.VersionOrder;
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

    private final Map<String, String> sortTexts = new HashMap<>();
    /** Each version's place among those seen. Reading two names at every comparison would cost more than the query. */
    private final Map<String, Integer> versionRanks = new HashMap<>();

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
        List<List<String>> groups = new ArrayList<>(open.keySet());
        rankVersions(groups);
        groups.sort(this::compare);
        for (List<String> values : groups) {
            var key = new GroupKey(interval, query.groupBy(), values);
            Summary summary = requireNonNull(open.get(values));
            T result = summary.isEmpty() ? null : figures.of(key, summary);
            if (result != null) {
                finished.add(new Group<>(key, result));
            }
        }
        open.clear();
        bytes = 0;
    }

    private void rankVersions(List<List<String>> groups) {
        int position = query.groupBy().indexOf(Dimension.APP_VERSION);
        if (position >= 0 && !groups.stream().allMatch(values -> versionRanks.containsKey(values.get(position)))) {
            groups.forEach(values -> versionRanks.put(values.get(position), 0));
            List<String> oldestFirst = versionRanks.keySet().stream()
                    .sorted(VersionOrder.OLDEST_FIRST)
                    .toList();
            for (int rank = 0; rank < oldestFirst.size(); rank++) {
                versionRanks.put(oldestFirst.get(rank), rank);
            }
        }
    }

    /** By one dimension after another: versions from the oldest, and other values as people expect. */
    private int compare(List<String> a, List<String> b) {
        int order = 0;
        for (int i = 0; order == 0 && i < a.size(); i++) {
            order = query.groupBy().get(i).equals(Dimension.APP_VERSION)
                    ? requireNonNull(versionRanks.get(a.get(i))).compareTo(requireNonNull(versionRanks.get(b.get(i))))
                    : sortText(a.get(i)).compareTo(sortText(b.get(i)));
        }
        return order;
    }

    private String sortText(String value) {
        return sortTexts.computeIfAbsent(value, GroupKey::sortText);
    }
}
