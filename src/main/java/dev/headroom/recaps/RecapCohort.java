package dev.headroom.recaps;

import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.telemetry.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sessions that recaps don't tell apart. A query that names any other dimension needs the rows. */
public record RecapCohort(String deviceClass, String appVersion, String environment) {
    /** What {@link #fromRow} reads, of a row of sessions called {@code s}. */
    public static final String COLUMNS = "s.device_class, s.app_version, s.environment";

    static final List<Dimension> DIMENSIONS =
            List.of(Dimension.DEVICE_CLASS, Dimension.APP_VERSION, Dimension.ENVIRONMENT);

    public static RecapCohort fromRow(ResultSet row) throws SQLException {
        return new RecapCohort(
                row.getString("device_class"), row.getString("app_version"), row.getString("environment"));
    }

    /** Null for a debug build, unless the query names an environment. */
    public @Nullable GroupKey groupIn(Query query) {
        return query.leavesOutDebugBuilds() && Session.DEBUG_ENVIRONMENTS.contains(environment)
                ? null
                : new GroupKey(
                        null,
                        query.groupBy(),
                        query.groupBy().stream().map(this::value).toList());
    }

    boolean passesFiltersOf(Query query) {
        return query.filters().entrySet().stream()
                .allMatch(filter -> filter.getValue().contains(value(filter.getKey())));
    }

    private String value(Dimension dimension) {
        return List.of(deviceClass, appVersion, environment).get(DIMENSIONS.indexOf(dimension));
    }
}
