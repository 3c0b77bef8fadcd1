package dev.headroom.leaks;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;

/** One version of one app. */
record Build(int app, String version) {
    static final Comparator<Build> ORDER = Comparator.comparingInt(Build::app).thenComparing(Build::version);

    static Build fromRow(ResultSet row) throws SQLException {
        return new Build(row.getInt("app_number"), row.getString("app_version"));
    }
}
