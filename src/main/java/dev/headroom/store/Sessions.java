package dev.headroom.store;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.ExitReason;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.Session;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The sessions table. */
@Component
public class Sessions {
    private static final BulkInsert.Statement<StoredSession> SAVE = new BulkInsert<StoredSession>("sessions")
            .uuid("key", StoredSession::key)
            .integer("app_number", StoredSession::appNumber)
            .text("id", s -> s.session().id())
            .time("started_at", s -> s.session().startedAt())
            .text("origin", s -> s.session().origin())
            .text("app_version", s -> s.session().appVersion())
            .text("build", s -> s.session().build())
            .json("attributes", s -> s.session().attributes())
            .text("process", s -> s.session().process())
            .text("environment", s -> s.session().environment())
            .bigint("growth_limit_bytes", s -> s.session().growthLimitBytes())
            .text("device_class", s -> s.session().deviceClass())
            .bool("large_heap", s -> s.session().largeHeap())
            .text("install_id", s -> s.session().device().installId())
            .text("manufacturer", s -> s.session().device().manufacturer())
            .text("model", s -> s.session().device().model())
            .integer("api_level", s -> s.session().device().apiLevel())
            .bigint("ram_bytes", s -> s.session().device().ramBytes())
            .text("ram_tier", s -> DeviceClass.ramTier(s.session().device().ramBytes()))
            .bool("reports_low_memory_kills", s -> s.session().device().reportsLowMemoryKills())
            .bool("counted", StoredSession::counted)
            .integer("format", StoredSession::format)
            .time("first_received_at", StoredSession::firstReceivedAt)
            .time("last_received_at", StoredSession::lastReceivedAt)
            .bigint("peak_bytes", s -> s.outcome().peakBytes())
            .bigint("anon_peak_bytes", s -> s.outcome().anonPeakBytes())
            .time("oom_at", s -> s.outcome().oomAt())
            .text("oom_kind", s -> s.outcome().oomKind())
            .bool("foreground", s -> s.outcome().foreground())
            .bool("memory_kill", s -> s.outcome().memoryKill())
            .text(
                    "exit_reason",
                    s -> s.outcome().exit() == null ? null : s.outcome().exit().reason())
            .text(
                    "exit_state",
                    s -> s.outcome().exit() == null ? null : s.outcome().exit().state())
            .bool("has_reports", s -> s.outcome().hasReports())
            .bytes("batch_ids", StoredSession::batchIds)
            .upsert(
                    "key",
                    "attributes",
                    "format",
                    "anon_peak_bytes",
                    "exit_reason",
                    "exit_state",
                    "first_received_at",
                    "last_received_at",
                    "peak_bytes",
                    "oom_at",
                    "oom_kind",
                    "foreground",
                    "memory_kill",
                    "has_reports",
                    "batch_ids");

    /**
     * Two statements, because the second must see what the locks' last holder committed. A plan that was cached while
     * the table was empty would go on scanning it as it grows.
     */
    private static final String LOCK_AND_READ = """
            select count(pg_advisory_xact_lock(k)), set_config('enable_seqscan', 'off', true) from unnest(?::bigint[]) k;
            select * from sessions where key = any(?)""";

    private final JdbcTemplate jdbc;

    Sessions(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** The app is part of the key, so no app can reach another's sessions. */
    public static UUID key(App app, String sessionId) {
        ByteBuffer hash = ByteBuffer.wrap(DigestUtils.sha256(app.number() + "/" + sessionId));
        return new UUID(hash.getLong(), hash.getLong());
    }

    /**
     * Locks sessions until the transaction ends, and reads those that exist. Unlike row locks, advisory ones cover a
     * session that has no row yet, and work across shards. Taking them in order rules out deadlock.
     */
    public Map<UUID, StoredSession> lock(Collection<UUID> keys) {
        long[] locks =
                keys.stream().mapToLong(UUID::getMostSignificantBits).sorted().toArray();
        return jdbc.execute(LOCK_AND_READ, (PreparedStatement statement) -> {
            statement.setObject(1, locks);
            statement.setObject(2, keys.toArray(UUID[]::new));
            statement.execute();
            statement.getMoreResults();
            Map<UUID, StoredSession> found = new HashMap<>();
            for (ResultSet row = statement.getResultSet(); row.next(); ) {
                StoredSession session = fromRow(row);
                found.put(session.key(), session);
            }
            return found;
        });
    }

    /** Those of the sessions that are stored. */
    public List<StoredSession> findAll(Collection<UUID> keys) {
        return jdbc.query("select * from sessions where key = any(?)", (row, i) -> fromRow(row), (Object)
                keys.toArray(UUID[]::new));
    }

    public Optional<StoredSession> find(App app, String sessionId) {
        return jdbc
                .query("select * from sessions where key = ?", (row, i) -> fromRow(row), key(app, sessionId))
                .stream()
                .findAny();
    }

    /** When the last batch came of the app's newest session whose id starts so. */
    public Optional<Long> lastHeardOf(App app, String idPrefix) {
        return jdbc
                .query(
                        "select last_received_at from sessions where app_number = ? and starts_with(id, ?) order by started_at desc limit 1",
                        (row, i) -> Rows.millis(row, "last_received_at"),
                        app.number(),
                        idPrefix)
                .stream()
                .findAny();
    }

    /** The newest of the sessions since a time that the rollups count in format 1. */
    public List<UUID> newestInOldFormat(Instant since, int most) {
        return jdbc.query(
                "select key from sessions where format = 1 and started_at >= ? order by started_at desc limit ?",
                (row, i) -> row.getObject(1, UUID.class),
                Rows.timestamp(since),
                most);
    }

    public void save(Writes writes, Collection<StoredSession> sessions) {
        SAVE.addTo(writes, sessions);
    }

    /** Reads a row that has all the table's columns. */
    public static StoredSession fromRow(ResultSet row) throws SQLException {
        var device = new Device(
                row.getString("install_id"),
                row.getString("manufacturer"),
                row.getString("model"),
                Rows.optionalInt(row, "api_level"),
                Rows.optionalLong(row, "ram_bytes"),
                row.getObject("reports_low_memory_kills", Boolean.class));
        var session = new Session(
                row.getString("id"),
                Rows.millis(row, "started_at"),
                Origin.of(row.getString("origin")),
                row.getString("app_version"),
                row.getString("build"),
                row.getString("process"),
                row.getString("environment"),
                Rows.optionalLong(row, "growth_limit_bytes"),
                row.getObject("large_heap", Boolean.class),
                device,
                Rows.textMap(row, "attributes"));
        String kind = row.getString("oom_kind");
        var outcome = new Outcome(
                Rows.optionalLong(row, "peak_bytes"),
                Rows.optionalLong(row, "anon_peak_bytes"),
                kind == null ? null : Rows.millis(row, "oom_at"),
                kind == null ? null : OomKind.of(kind),
                row.getBoolean("foreground"),
                row.getBoolean("memory_kill"),
                exit(row),
                row.getBoolean("has_reports"));
        return new StoredSession(
                row.getObject("key", UUID.class),
                row.getInt("app_number"),
                session,
                row.getBoolean("counted"),
                row.getInt("format"),
                Rows.millis(row, "first_received_at"),
                Rows.millis(row, "last_received_at"),
                outcome,
                row.getBytes("batch_ids"));
    }

    /** Reads the columns {@code exit_reason} and {@code exit_state}. */
    public static @Nullable Ending exit(ResultSet row) throws SQLException {
        String reason = row.getString("exit_reason");
        String state = row.getString("exit_state");
        return reason == null
                ? null
                : new Ending(
                        ExitReason.of(reason),
                        state == null ? null : ProcessState.named(state).orElseThrow());
    }
}
