package dev.headroom.releases;

import dev.headroom.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many stacks or leak traces one build has reported.
 *
 * @param build null for the sessions of the version that name none
 */
public record BuildReports(String version, @Nullable String build, long reports, Instant lastAt) {
    /** Reads the columns {@code app_version}, {@code build}, {@code reports} and {@code last_at}. */
    public static BuildReports fromRow(ResultSet row) throws SQLException {
        return new BuildReports(
                row.getString("app_version"),
                row.getString("build"),
                row.getLong("reports"),
                Rows.instant(row, "last_at"));
    }

    public BuildReports plus(BuildReports more) {
        return new BuildReports(version, build, reports + more.reports, Collections.max(List.of(lastAt, more.lastAt)));
    }
}
