package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Filters rollup rows, and merges them into a query's groups. */
final class Grouping<T> implements RowCallbackHandler {
    private static final int MAX_GROUPS = 100_000;
    /** Of the tallies in memory at once. */
    private static final long MAX_BYTES = 64 << 20;

    private static final int MAX_REMEMBERED = 50_000;

    private final Query query;
    private final List<Measure> measures;
    private final Figures<T> figures;
    private final List<Group<T>> finished = new ArrayList<>();
    /** The groups of the current interval. */
    private final Map<List<String>, Summary> open = new HashMap<>();
    /** Each cohort's group, or nothing where a filter drops it. Most cohorts come again every hour. */
    private final Map<String, Optional<List<String>>> groupOfCohort = new HashMap<>();

    private final Map<List<String>, String> sortTexts = new HashMap<>();
    private @Nullable Instant interval;
    private long bytes;

    Grouping(Query query, List<Measure> measures, Figures<T> figures) {
        this.query = query;
        this.measures = measures;
        this.figures = figures;
    }

    @Override
    public void processRow(ResultSet row) throws SQLException {
        if (groupOfCohort.size() > MAX_REMEMBERED) {
            groupOfCohort.clear();
        }
        Optional<List<String>> group = groupOfCohort.computeIfAbsent(row.getString(2), this::groupOf);
        if (group.isEmpty()) {
            return;
        }
        if (query.interval() != null) {
            Instant start = Rows.instant(row, "at").truncatedTo(query.interval());
            if (!start.equals(interval)) {
                finishInterval();
                interval = start;
            }
        }
        Summary summary = open.computeIfAbsent(group.get(), added -> new Summary());
        bytes -= summary.bytes();
        summary.addFrom(row, 3, measures);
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
        groups.sort(Comparator.comparing(
                values -> sortTexts.computeIfAbsent(values, added -> GroupKey.sortText(String.join("\t", values)))));
        for (List<String> values : groups) {
            var key = new GroupKey(interval, query.groupBy(), values);
            T result = figures.of(key, requireNonNull(open.get(values)));
            if (result != null) {
                finished.add(new Group<>(key, result));
            }
        }
        open.clear();
        bytes = 0;
    }

    private Optional<List<String>> groupOf(String cohort) {
        String[] values = Cohort.values(cohort);
        for (Map.Entry<Dimension, Set<String>> filter : query.filters().entrySet()) {
            if (!filter.getValue().contains(values[filter.getKey().position()])) {
                return Optional.empty();
            }
        }
        return Optional.of(query.groupBy().stream()
                .map(dimension -> values[dimension.position()])
                .toList());
    }
}
