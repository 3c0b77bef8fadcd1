package dev.headroom.leaks;

import dev.headroom.database.Rows;
import dev.headroom.grouping.GroupedTable;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.grouping.QueuedReports;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.recaps.RecapMarks;
import dev.headroom.releases.Build;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Origin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Gives each stored trace the signature of its group. */
@Component
class TraceGrouping implements GroupedTable<Sighting.Description> {
    /** What identifies queued reports among the rows. */
    private record BatchPath(UUID sessionKey, long batchId, UUID digest) {}

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final Mappings mappings;
    private final LeakGroupWriter groups;
    private final OldTraces oldTraces;
    private final RecapMarks marks;
    private final TraceSubject recapped;

    TraceGrouping(
            JdbcClient jdbc,
            JdbcTemplate bulk,
            Mappings mappings,
            LeakGroupWriter groups,
            OldTraces oldTraces,
            RecapMarks marks,
            TraceSubject recapped) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.mappings = mappings;
        this.groups = groups;
        this.oldTraces = oldTraces;
        this.marks = marks;
        this.recapped = recapped;
    }

    @Override
    public GroupingQueue.Subject subject() {
        return GroupingQueue.Subject.LEAKS;
    }

    @Override
    public Sighting.Description groupOf(Build build, String pathJson) {
        Restorer names = mappings.restorer(build);
        mappings.markUsed(names);
        LeakTrace path = names.trace(TraceJson.read(pathJson));
        return new Sighting.Description(LeakSignature.of(path), path, names.mappingId());
    }

    @Override
    public void file(int app, Map<QueuedReports, Sighting.Description> described) {
        Map<BatchPath, Sighting.Description> byPath = new HashMap<>();
        described.forEach((reports, it) ->
                byPath.put(new BatchPath(reports.sessionKey(), reports.batchId(), reports.digest()), it));
        List<Sighting> sightings = sightings(byPath);
        bulk.batchUpdate(
                "update leaks set signature = ? where session_key = ? and batch_id = ? and path_digest = ? and signature is distinct from ?",
                byPath.entrySet().stream()
                        .map(entry -> {
                            BatchPath rows = entry.getKey();
                            String signature = entry.getValue().signature();
                            return new Object[] {signature, rows.sessionKey(), rows.batchId(), rows.digest(), signature
                            };
                        })
                        .toList());
        marks.addSessions(app, recapped, byPath.keySet().stream().map(BatchPath::sessionKey));
        groups.add(app, sightings);
    }

    /** Reads the rows as they are before their move. */
    private List<Sighting> sightings(Map<BatchPath, Sighting.Description> byPath) {
        List<Sighting> sightings = new ArrayList<>();
        jdbc.sql("""
                select session_key, batch_id, path_digest, app_version, origin, at, signature from leaks
                where session_key = any(:keys) and batch_id = any(:batches) and path_digest = any(:paths) order by at""")
                .param(
                        "keys",
                        byPath.keySet().stream()
                                .map(BatchPath::sessionKey)
                                .distinct()
                                .toArray(UUID[]::new))
                .param(
                        "batches",
                        byPath.keySet().stream()
                                .map(BatchPath::batchId)
                                .distinct()
                                .toArray(Long[]::new))
                .param(
                        "paths",
                        byPath.keySet().stream()
                                .map(BatchPath::digest)
                                .distinct()
                                .toArray(UUID[]::new))
                .query((RowCallbackHandler) row -> {
                    Sighting.Description description = byPath.get(new BatchPath(
                            row.getObject("session_key", UUID.class),
                            row.getLong("batch_id"),
                            row.getObject("path_digest", UUID.class)));
                    if (description != null) {
                        sightings.add(new Sighting(
                                row.getString("app_version"),
                                Origin.of(row.getString("origin")) != Origin.LOGCAT,
                                Rows.instant(row, "at"),
                                description,
                                row.getString("signature")));
                    }
                });
        return sightings;
    }

    @Override
    public String name() {
        return "leaks";
    }

    @Override
    public List<QueuedReports> reportsOf(int app, String version, Instant from, Instant last) {
        return jdbc.sql("""
                select l.app_number, l.app_version, s.build, l.session_key, l.batch_id, l.path_digest as digest
                from leaks l join sessions s on s.key = l.session_key
                where l.app_number = ? and l.app_version = ? and l.at between ? and ? and l.path_digest is not null""")
                .params(app, version, Rows.timestamp(from), Rows.timestamp(last))
                .query((row, i) -> QueuedReports.fromRow(row))
                .list();
    }

    @Override
    public boolean convertSome(int app) {
        return oldTraces.convertSome(app);
    }
}
