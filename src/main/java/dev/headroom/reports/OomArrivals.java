package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import java.time.Instant;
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
        jdbc.sql("""
                select s.device_class, count(distinct o.session_key) from ooms o join sessions s on s.key = o.session_key
                where o.app_number = ? and o.received_at >= ? and o.fatal and s.origin in ('sdk', 'otlp')
                group by 1""").params(app.number(), Rows.timestamp(start)).query((RowCallbackHandler)
                row -> sessions.put(row.getString(1), row.getLong(2)));
        return sessions;
    }
}
