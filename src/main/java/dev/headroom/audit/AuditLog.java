package dev.headroom.audit;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Rows;
import dev.headroom.query.PageCursor;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The stored entries. They are kept as long as rollups are, and outlive their app. */
@Component
class AuditLog {
    private final JdbcClient jdbc;
    private final Cutoffs cutoffs;

    AuditLog(JdbcClient jdbc, Cutoffs cutoffs) {
        this.jdbc = jdbc;
        this.cutoffs = cutoffs;
    }

    /** Adds an entry, or brings it up to date. */
    void save(AuditEntry entry) {
        jdbc.sql("""
                insert into audit_log (id, at, caller_id, caller_name, app_id, method, path, details, status)
                values (?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?)
                on conflict (id) do update
                set at = excluded.at, app_id = excluded.app_id, details = excluded.details, status = excluded.status""")
                .param(entry.id())
                .param(Rows.timestamp(entry.at()))
                .param(entry.callerId())
                .param(entry.callerName())
                .param(entry.app())
                .param(entry.method())
                .param(entry.path())
                .param(JsonMapper.shared().writeValueAsString(entry.details()))
                .param(entry.status())
                .update();
    }

    void withdraw(UUID id) {
        jdbc.sql("delete from audit_log where id = ?").param(id).update();
    }

    /** Newest first, of one app or of all. */
    List<AuditEntry> list(@Nullable String appId, Instant from, @Nullable PageCursor after, int limit) {
        Map<String, Object> values = new HashMap<>(Map.of("from", Rows.timestamp(from), "limit", limit));
        var conditions = new StringJoiner(" and ").add("at >= :from");
        if (appId != null) {
            conditions.add("app_id = :app");
            values.put("app", appId);
        }
        if (after != null) {
            conditions.add(after.rowsAfter("at", "id", values));
        }
        return jdbc.sql("select * from audit_log where " + conditions + " order by at desc, id desc limit :limit")
                .params(values)
                .query((row, i) -> new AuditEntry(
                        row.getObject("id", UUID.class),
                        Rows.instant(row, "at"),
                        row.getString("caller_id"),
                        row.getString("caller_name"),
                        row.getString("app_id"),
                        row.getString("method"),
                        row.getString("path"),
                        Rows.textMap(row, "details"),
                        Rows.optionalInt(row, "status")))
                .list();
    }

    @Scheduled(initialDelay = 5, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void expire() {
        jdbc.sql("delete from audit_log where at < ?")
                .param(Rows.timestamp(cutoffs.rollupStart()))
                .update();
    }
}
