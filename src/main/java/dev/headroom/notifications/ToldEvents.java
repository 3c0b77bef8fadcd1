package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The keys of the events that an app's team has heard of. */
@Component
class ToldEvents implements AppTable.Owner {
    /** An event that lasts is found twice a minute, and its row need not be written each time. */
    private static final String REMEMBER = """
            insert into told_events (app_number, type, key, found_at)
            select :app, :type, key, :now from (
                select unnest(:keys) as key
                except select key from told_events
                where app_number = :app and type = :type and found_at > :now::timestamptz - interval '1 hour') stale
            on conflict (app_number, type, key) do update set found_at = excluded.found_at""";

    private final JdbcClient jdbc;
    private final Clock clock;

    ToldEvents(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    Set<String> keys(App app, EventType type) {
        return new HashSet<>(jdbc.sql("select key from told_events where app_number = ? and type = ?")
                .params(app.number(), type.toString())
                .query((row, i) -> row.getString(1))
                .list());
    }

    /**
     * Notes that these still hold, and only then forgets those that are long gone. So an event that outlasts an outage
     * of any length is not told again.
     */
    void remember(App app, EventType type, List<Event> events) {
        Instant now = clock.instant();
        jdbc.sql(REMEMBER)
                .param("app", app.number())
                .param("type", type.toString())
                .param("now", Rows.timestamp(now))
                .param("keys", events.stream().map(Event::key).toArray(String[]::new))
                .update();
        jdbc.sql("delete from told_events where app_number = ? and type = ? and found_at < ?")
                .params(app.number(), type.toString(), Rows.timestamp(now.minus(type.memory)))
                .update();
    }

    /** What was told under a key that starts with one signature has now been told with the other too. */
    void alias(int app, EventType type, String signature, String newSignature) {
        jdbc.sql("""
                insert into told_events (app_number, type, key, found_at)
                select app_number, type, replace(key, :old, :new), found_at from told_events
                where app_number = :app and type = :type and starts_with(key, :old)
                on conflict do nothing""")
                .param("app", app)
                .param("type", type.toString())
                .param("old", signature)
                .param("new", newSignature)
                .update();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("told_events", 2000));
    }
}
