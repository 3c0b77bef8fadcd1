package dev.headroom.releases;

import dev.headroom.store.StoredSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One build of one app.
 *
 * @param name what batches give as {@code app.build}, if they do
 */
public record Build(int app, String version, @Nullable String name) {
    public static Build of(StoredSession stored) {
        return new Build(
                stored.appNumber(),
                stored.session().appVersion(),
                stored.session().build());
    }

    /** Reads the columns {@code app_number}, {@code app_version} and {@code build}. */
    public static Build fromRow(ResultSet row) throws SQLException {
        return new Build(row.getInt("app_number"), row.getString("app_version"), row.getString("build"));
    }
}
