package dev.headroom.query;

import dev.headroom.database.Rows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** The newest sessions of each device class that reported for long enough. */
public final class LongSessions {
    private static final int SCANNED = 5000;

    private static final String NEWEST = """
            (select s.key, s.device_class, s.started_at from sessions s
             where %s and s.started_at %s :hourAgo and s.peak_bytes is not null
               and s.last_received_at >= s.started_at + interval '%d s'
             order by s.started_at desc limit %d)""";

    private static final String OF_EACH_CLASS = """
            select key from (
                select key, row_number() over (partition by device_class order by started_at >= :hourAgo, started_at desc, key) as place
                from (%s union all %s) scanned) ranked
            where place <= %d""";

    private LongSessions() {}

    /** In a busy app the sessions of the last hour are all still short, so those come last. */
    public static List<UUID> newest(SessionSql sql, Duration least, int perClass, Instant now) {
        String where = sql.where("s.started_at");
        return sql.statement(OF_EACH_CLASS.formatted(
                        NEWEST.formatted(where, "<", least.toSeconds(), SCANNED),
                        NEWEST.formatted(where, ">=", least.toSeconds(), perClass),
                        perClass))
                .param("hourAgo", Rows.timestamp(now.minus(Duration.ofHours(1))))
                .query((row, i) -> row.getObject(1, UUID.class))
                .list();
    }
}
