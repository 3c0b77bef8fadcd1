package dev.headroom.ooms;

import dev.headroom.art.OomStacks;
import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import dev.headroom.grouping.GroupedTable;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.grouping.QueuedReports;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.recaps.RecapMarks;
import dev.headroom.releases.Build;
import dev.headroom.telemetry.OomKind;
import dev.headroom.texts.SharedText;
import dev.headroom.texts.SharedTexts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Gives each OOM whose stack names the culprit the signature of that place in the code. */
@Component
class StackGrouping implements GroupedTable<Optional<String>> {
    private static final String IS_TO_BLAME = Stream.of(OomKind.values())
            .filter(OomKind::stackIsToBlame)
            .map(kind -> "'" + kind + "'")
            .collect(Collectors.joining(", ", "kind in (", ")"));

    private static final int CONVERTED_AT_ONCE = 200;

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final Mappings mappings;
    private final SharedTexts texts;
    private final RecapMarks marks;
    private final OomSubject recapped;

    StackGrouping(
            JdbcClient jdbc,
            JdbcTemplate bulk,
            Mappings mappings,
            SharedTexts texts,
            RecapMarks marks,
            OomSubject recapped) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.mappings = mappings;
        this.texts = texts;
        this.marks = marks;
        this.recapped = recapped;
    }

    @Override
    public GroupingQueue.Subject subject() {
        return GroupingQueue.Subject.OOMS;
    }

    /** Empty if the stack has no frames. */
    @Override
    public Optional<String> groupOf(Build build, String stack) {
        Restorer names = mappings.restorerOfStack(build, stack);
        mappings.markUsed(names);
        List<String> frames = OomStacks.blamedFrames(names.stack(stack));
        return frames.isEmpty()
                ? Optional.empty()
                : Optional.of(DigestUtils.sha256Hex(String.join("\n", frames)).substring(0, 16));
    }

    @Override
    public void file(int app, Map<QueuedReports, Optional<String>> signatures) {
        bulk.batchUpdate(
                "update ooms set stack_signature = ? where session_key = ? and batch_id = ? and stack_digest = ? and "
                        + IS_TO_BLAME,
                signatures.entrySet(),
                signatures.size(),
                (statement, signed) -> {
                    statement.setString(1, signed.getValue().orElse(null));
                    statement.setObject(2, signed.getKey().sessionKey());
                    statement.setLong(3, signed.getKey().batchId());
                    statement.setObject(4, signed.getKey().digest());
                });
        marks.addSessions(app, recapped, signatures.keySet().stream().map(QueuedReports::sessionKey));
    }

    @Override
    public String name() {
        return "ooms";
    }

    @Override
    public List<QueuedReports> reportsOf(int app, String version, Instant from, Instant last) {
        return jdbc.sql("""
                select s.app_number, s.app_version, s.build, o.session_key, o.batch_id, o.stack_digest as digest
                from ooms o join sessions s on s.key = o.session_key
                where o.app_number = ? and s.app_version = ? and o.at between ? and ? and o.stack_digest is not null and\s""" + IS_TO_BLAME)
                .params(app, version, Rows.timestamp(from), Rows.timestamp(last))
                .query((row, i) -> QueuedReports.fromRow(row))
                .list();
    }

    @Override
    public boolean convertSome(int app) {
        var writes = new Writes();
        List<SharedText> stacks = new ArrayList<>();
        List<QueuedReports> blamed = new ArrayList<>();
        List<UUID> sessionKeys = new ArrayList<>();
        jdbc.sql("""
                select o.*, s.app_version, s.build from ooms o join sessions s on s.key = o.session_key
                where o.app_number = ? and o.old_stack is not null order by o.batch_id limit ?""").params(app, CONVERTED_AT_ONCE).query((RowCallbackHandler) row -> {
            SharedText stack = StackText.withoutMessage(app, row.getString("old_stack"), row.getString("message"));
            var reports = new QueuedReports(
                    Build.fromRow(row),
                    row.getObject("session_key", UUID.class),
                    row.getLong("batch_id"),
                    stack.digest());
            stacks.add(stack);
            sessionKeys.add(reports.sessionKey());
            writes.add(
                    "update ooms set old_stack = null, stack_digest = ? where session_key = ? and batch_id = ? and position = ?",
                    stack.digest(),
                    reports.sessionKey(),
                    reports.batchId(),
                    row.getInt("position"));
            if (OomKind.of(row.getString("kind")).stackIsToBlame()) {
                blamed.add(reports);
            }
        });
        texts.storeUnbudgeted(writes, stacks);
        GroupingQueue.add(writes, subject(), blamed);
        writes.send(bulk);
        marks.addSessions(app, recapped, sessionKeys.stream());
        return !stacks.isEmpty();
    }
}
