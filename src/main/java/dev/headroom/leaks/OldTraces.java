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
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Converts the traces that 0.1.0 stored as text. This is the last time that they are parsed. */
@Component
class OldTraces {
    private static final Logger log = LoggerFactory.getLogger(OldTraces.class);

    private static final int AT_ONCE = 150;

    /** One trace can take a megabyte, so they are fetched a few at a time until there are so many characters. */
    private static final int CHARACTERS_AT_ONCE = 2 << 20;

    private static final int FETCHED_AT_ONCE = 10;

    private record OldRow(Build build, UUID sessionKey, long batchId, int analysis, int position, LeakTrace textOnly) {}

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
        for (OldRow row : some(app)) {
            Optional<LeakTrace> trace = parsed(row.textOnly().text());
            SharedText whole = TraceJson.whole(app, trace.orElse(row.textOnly()));
            SharedText path = trace.map(it -> TraceJson.path(app, it)).orElse(null);
            converted.add(whole);
            if (path != null) {
                converted.add(path);
                queued.add(new QueuedReports(row.build(), row.sessionKey(), row.batchId(), path.digest()));
            }
            writes.add(
                    """
                    update leaks set old_trace = null, trace_digest = ?, path_digest = ?::uuid
                    where session_key = ? and batch_id = ? and analysis = ? and position = ?""",
                    whole.digest(),
                    path == null ? null : path.digest(),
                    row.sessionKey(),
                    row.batchId(),
                    row.analysis(),
                    row.position());
        }
        texts.storeUnbudgeted(writes, converted);
        GroupingQueue.add(writes, GroupingQueue.Subject.LEAKS, queued);
        writes.send(bulk);
        return !converted.isEmpty();
    }

    private List<OldRow> some(int app) {
        return jdbc.sql("""
                select l.*, s.build from leaks l join sessions s on s.key = l.session_key
                where l.app_number = ? and l.old_trace is not null order by l.batch_id limit ?""").params(app, AT_ONCE).withFetchSize(FETCHED_AT_ONCE).query((ResultSet row) -> {
            List<OldRow> rows = new ArrayList<>();
            int characters = 0;
            while (characters < CHARACTERS_AT_ONCE && row.next()) {
                LeakTrace text = textOnly(row);
                characters += text.text().length();
                rows.add(new OldRow(
                        Build.fromRow(row),
                        row.getObject("session_key", UUID.class),
                        row.getLong("batch_id"),
                        row.getInt("analysis"),
                        row.getInt("position"),
                        text));
            }
            return rows;
        });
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
