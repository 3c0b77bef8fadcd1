package dev.headroom.releases;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;

/** One version of one app. */
public record Build(int app, String version) {
    public static final Comparator<Build> ORDER =
            Comparator.comparingInt(Build::app).thenComparing(Build::version);

    public static Build fromRow(ResultSet row) throws SQLException {
        return new Build(row.getInt("app_number"), row.getString("app_version"));
    }
}
