package dev.headroom.discards;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The reasons that all replicas have counted, each until it has not come up for a week. */
@Component
public class DiscardTable implements AppTable.Owner {
    public static final Duration KEPT_FOR = Duration.ofDays(7);

    private static final String ADD = """
            insert into discards as d (app_number, kind, pattern, reason, count, first_at, last_at) values (?, ?, ?, ?, ?, ?, ?)
            on conflict (app_number, kind, pattern) do update
            set reason = excluded.reason, count = d.count + excluded.count, last_at = greatest(d.last_at, excluded.last_at)""";

    /** The commonest stay, so that junk can't push out a real fault. The latest stay, so that a new fault shows. */
    private static final String TRIM = """
            delete from discards where (app_number, kind, pattern) in (
                select app_number, kind, pattern from (
                    select *, row_number() over (order by count desc, pattern) as by_count,
                           row_number() over (order by last_at desc, pattern) as by_time
                    from discards where app_number = ? and kind = ?) ranked
                where by_count > 25 and by_time > 25)""";

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final TransactionTemplate transaction;
    private final Clock clock;

    DiscardTable(JdbcClient jdbc, JdbcTemplate bulk, TransactionTemplate transaction, Clock clock) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.transaction = transaction;
        this.clock = clock;
    }

    /** The commonest first. */
    public List<Discard> list(App app) {
        return jdbc.sql("select * from discards where app_number = ? order by count desc, kind, pattern")
                .param(app.number())
                .query((row, i) -> new Discard(
                        Discard.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                        row.getString("reason"),
                        row.getLong("count"),
                        Rows.instant(row, "first_at"),
                        Rows.instant(row, "last_at")))
                .list();
    }

    void add(int app, Discard.Kind kind, Map<String, Discard> byPattern) {
        var writes = new Writes();
        byPattern.forEach((pattern, discard) -> writes.add(
                ADD,
                app,
                kind.toString(),
                pattern,
                discard.reason(),
                discard.count(),
                Rows.timestamp(discard.firstAt()),
                Rows.timestamp(discard.lastAt())));
        writes.add(TRIM, app, kind.toString());
        transaction.executeWithoutResult(status -> {
            // Two replicas would take the same rows in different orders.
            new Lock("DISCARDS " + app).take(jdbc);
            writes.send(bulk);
        });
    }

    @Scheduled(initialDelay = 3, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void expire() {
        jdbc.sql("delete from discards where last_at < ?")
                .param(Rows.timestamp(clock.instant().minus(KEPT_FOR)))
                .update();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("discards", 2000));
    }
}
