package dev.headroom.leaks;

import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.grouping.QueuedReports;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.releases.Build;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.texts.SharedText;
import dev.headroom.texts.SharedTexts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Converts the traces that 0.1.0 stored as text. This is the last time that they are parsed. */
@Component
class OldTraces {
    private static final Logger log = LoggerFactory.getLogger(OldTraces.class);

    /** One can take a megabyte. */
    private static final int AT_ONCE = 20;

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final SharedTexts texts;

    OldTraces(JdbcClient jdbc, JdbcTemplate bulk, SharedTexts texts) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.texts = texts;
    }

    /** False if none was left. */
    boolean convertSome(int app) {
        var writes = new Writes();
        List<SharedText> converted = new ArrayList<>();
        List<QueuedReports> queued = new ArrayList<>();
        jdbc.sql("""
                select l.*, s.build from leaks l join sessions s on s.key = l.session_key
                where l.app_number = ? and l.old_trace is not null limit ?""").params(app, AT_ONCE).query((RowCallbackHandler) row -> {
            UUID session = row.getObject("session_key", UUID.class);
            long batch = row.getLong("batch_id");
            Optional<LeakTrace> trace = parsed(row.getString("old_trace"));
            SharedText whole = TraceJson.whole(app, trace.orElse(textOnly(row)));
            SharedText path = trace.map(it -> TraceJson.path(app, it)).orElse(null);
            converted.add(whole);
            if (path != null) {
                converted.add(path);
                queued.add(new QueuedReports(Build.fromRow(row), session, batch, path.digest()));
            }
            writes.add(
                    """
                            update leaks set old_trace = null, trace_digest = ?, path_digest = ?::uuid
                            where session_key = ? and batch_id = ? and analysis = ? and position = ?""",
                    whole.digest(),
                    path == null ? null : path.digest(),
                    session,
                    batch,
                    row.getInt("analysis"),
                    row.getInt("position"));
        });
        texts.storeUnbudgeted(writes, converted);
        GroupingQueue.add(writes, GroupingQueue.Subject.LEAKS, queued);
        writes.send(bulk);
        return !converted.isEmpty();
    }

    /** 0.1.0 stored traces of any size, and some that it could not read back. */
    private static Optional<LeakTrace> parsed(String text) {
        try {
            return LeakCanaryText.parse(text).stream()
                    .findFirst()
                    .filter(trace -> trace.limitPassed().isEmpty());
        } catch (RuntimeException e) {
            log.warn("A stored trace can't be read, and stays in its group as text: {}", e.toString());
            return Optional.empty();
        }
    }

    /** Without a path it is never regrouped, so it keeps the signature that it has. */
    private static LeakTrace textOnly(ResultSet row) throws SQLException {
        return new LeakTrace(
                null,
                List.of(),
                "",
                row.getString("leakcanary_signature"),
                null,
                Rows.optionalLong(row, "retained_bytes"),
                row.getString("old_trace"),
                null);
    }
}
