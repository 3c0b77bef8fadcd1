package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The apps that have a webhook, and when each is next looked at. */
@Component
class WatchedApps implements AppTable.Owner {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(30);

    private final JdbcClient jdbc;
    private final Clock clock;

    WatchedApps(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Whoever changes an app's webhooks or tells its events holds this, so that replicas take turns at it. */
    void lock(App app) {
        new Lock("NOTIFICATIONS " + app.number()).take(jdbc);
    }

    void add(App app) {
        jdbc.sql("insert into watched_apps (app_number, due_at) values (?, ?) on conflict do nothing")
                .params(app.number(), Rows.timestamp(clock.instant()))
                .update();
    }

    void remove(App app) {
        jdbc.sql("delete from watched_apps where app_number = ?")
                .param(app.number())
                .update();
    }

    /** The apps' numbers. */
    List<Integer> due() {
        return jdbc.sql("select app_number from watched_apps where due_at <= ?")
                .param(Rows.timestamp(clock.instant()))
                .query((row, i) -> row.getInt(1))
                .list();
    }

    /** False if another replica came first. A look that is cut short is made up for by the next. */
    boolean claim(App app) {
        Instant now = clock.instant();
        return jdbc.sql("update watched_apps set due_at = ? where app_number = ? and due_at <= ?")
                        .params(Rows.timestamp(now.plus(BETWEEN_LOOKS)), app.number(), Rows.timestamp(now))
                        .update()
                > 0;
    }

    void looked(App app) {
        jdbc.sql("update watched_apps set looked = true where app_number = ? and not looked")
                .param(app.number())
                .update();
    }

    boolean wasLookedAt(App app) {
        return jdbc.sql("select exists (select from watched_apps where app_number = ? and looked)")
                .param(app.number())
                .query(Boolean.class)
                .single();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("watched_apps", 1));
    }
}
