package dev.headroom.ooms;

import dev.headroom.apps.App;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Deaths by when Headroom heard of them. Unlike the OOM rate, this shows a spike at once. */
@Component
public class OomArrivals {
    private final JdbcClient jdbc;

    OomArrivals(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Sessions whose fatal OOM has arrived since a time, by device class. */
    public Map<String, Long> since(App app, Instant start) {
        Map<String, Long> sessions = new HashMap<>();
        // The window has no end that matters.
        var window = new Window(start, start.plus(365, ChronoUnit.DAYS));
        SessionSql sql = new SessionSql(jdbc, Query.of(app, window)).joiningRates();
        sql.statement("""
                select s.device_class, count(distinct o.session_key) from ooms o join sessions s on s.key = o.session_key
                where o.app_number = :app and %s and o.fatal
                group by 1""".formatted(sql.where("o.received_at")))
                .query((RowCallbackHandler) row -> sessions.put(row.getString(1), row.getLong(2)));
        return sessions;
    }
}
