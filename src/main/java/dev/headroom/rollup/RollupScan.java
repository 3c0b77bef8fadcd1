package dev.headroom.rollup;

import dev.headroom.database.Rows;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Reads one query's rows of rollups: whole days from daily rows, and the hours around them from hourly ones. */
final class RollupScan implements RowCallbackHandler {
    private static final int MAX_REMEMBERED = 50_000;

    /** A group that a row is added to, or subtracted from. */
    private record Share(List<String> group, int sign) {}

    private final Query query;
    private final Layout layout;
    private final List<Measure> measures;
    private final Grouping<?> grouping;

    /** Of the cohorts that are asked for. A narrow layout also has those of other attributes. */
    private final String prefix;

    /**
     * A narrow layout's own dimension, if the answer needs the sessions that have no value of it. Those have no rows
     * there, and neither has anything from before the dimension existed. They are the total less the known values.
     */
    private final @Nullable Dimension byDifference;

    /** Most cohorts come again every hour. Those of a narrow layout differ from the total's by their prefix. */
    private final Map<String, List<Share>> sharesOfCohort = new HashMap<>();

    private final List<String> selects = new ArrayList<>();
    private final List<Object> arguments = new ArrayList<>();

    RollupScan(Query query, Layout layout, List<Measure> measures, Grouping<?> grouping) {
        this.query = query;
        this.layout = layout;
        this.measures = measures;
        this.grouping = grouping;
        Dimension own = layout.isNarrow() ? layout.beyond(query.dimensions()).get(0) : null;
        byDifference = own != null && allows(own, Dimension.UNKNOWN) ? own : null;
        prefix = own == null ? "" : Layout.prefix(own);
        select(layout, prefix);
        if (byDifference != null) {
            select(Layout.RELEASE, "");
        }
    }

    /** One statement sees one state of the rollups. The driver streams it only within a transaction. */
    void run(JdbcTemplate jdbc) {
        String sql = String.join(" union all ", selects) + (query.interval() == null ? "" : " order by at");
        jdbc.query(sql, this, arguments.toArray());
    }

    @Override
    public void processRow(ResultSet row) throws SQLException {
        if (sharesOfCohort.size() > MAX_REMEMBERED) {
            sharesOfCohort.clear();
        }
        Layout source = row.getInt("layout") == layout.number ? layout : Layout.RELEASE;
        Instant start =
                query.interval() == null ? null : Rows.instant(row, "at").truncatedTo(query.interval());
        StoredCohorts.forEach(row, measures.size(), (cohort, tallies) -> {
            for (Share share : sharesOfCohort.computeIfAbsent(cohort, added -> shares(source, cohort))) {
                grouping.add(start, share.group(), summary -> summary.add(measures, tallies, share.sign()));
            }
        });
    }

    private void select(Layout source, String cohortPrefix) {
        Window all = query.window();
        Window days = query.interval() == ChronoUnit.HOURS ? new Window(all.to(), all.to()) : all.wholeDays();

        for (Window span : List.of(new Window(all.from(), days.from()), days, new Window(days.to(), all.to()))) {
            selects.add("""
                    select %s, at, layout from rollups
                    where app_number = ? and layout = ? and hours = ? and at >= ? and at < ?
                      and (starts_with(cohort, ?) or cohorts is not null) and coalesce(%s) is not null""".formatted(StoredCohorts.columns(measures), Summary.columns(measures)));
            arguments.addAll(List.of(
                    query.app().number(),
                    source.number,
                    span.equals(days) ? 24 : 1,
                    Rows.timestamp(span.from()),
                    Rows.timestamp(span.to()),
                    cohortPrefix));
        }
    }

    private List<Share> shares(Layout source, String cohort) {
        if (source == layout && !cohort.startsWith(prefix)) {
            return List.of();
        }
        Map<Dimension, String> values = source.values(cohort);
        List<Share> shares = new ArrayList<>(2);
        groupOf(values).ifPresent(group -> shares.add(new Share(group, 1)));
        if (byDifference != null && values.remove(byDifference) != null) {
            groupOf(values).ifPresent(group -> shares.add(new Share(group, -1)));
        }
        return shares;
    }

    /** Nothing where the query leaves these values out. */
    private Optional<List<String>> groupOf(Map<Dimension, String> values) {
        Function<Dimension, String> value = dimension -> values.getOrDefault(dimension, Dimension.UNKNOWN);
        boolean leftOut = (query.leavesOutDebugBuilds()
                        && Session.DEBUG_ENVIRONMENTS.contains(value.apply(Dimension.ENVIRONMENT)))
                || (query.leavesOutCached() && value.apply(Dimension.STATE).equals(ProcessState.CACHED.toString()))
                || !query.filters().keySet().stream().allMatch(dimension -> allows(dimension, value.apply(dimension)));
        return leftOut
                ? Optional.empty()
                : Optional.of(query.groupBy().stream().map(value).toList());
    }

    private boolean allows(Dimension dimension, String value) {
        Set<String> allowed = query.filters().get(dimension);
        return allowed == null || allowed.contains(value);
    }
}
