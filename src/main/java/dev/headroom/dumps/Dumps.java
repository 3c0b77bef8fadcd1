package dev.headroom.dumps;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.heap.DumpAdvice;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.http.Refusal;
import dev.headroom.leaks.AppCodes;
import dev.headroom.leaks.LeakSignature;
import dev.headroom.query.PageCursor;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.releases.Build;
import dev.headroom.store.Sessions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Finds uploaded dumps and their results. */
@Component
public class Dumps {
    private static final String ID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    /** A dump, with its analysis once it is done. */
    public record DumpDetail(
            @JsonUnwrapped Dump dump,
            @JsonUnwrapped @Nullable DumpAnalysis analysis) {
        /** For each of {@code leaks}, the signature of its group. LeakCanary's own can be shared by different leaks. */
        @JsonProperty
        public @Nullable List<String> leakSignatures() {
            return analysis == null
                    ? null
                    : analysis.leaks().stream()
                            .map(leak -> LeakSignature.of(BoundedResult.trace(leak)))
                            .toList();
        }
    }

    /** A dump in a list. The figures come with its result. */
    public record DumpEntry(
            @JsonUnwrapped Dump dump,
            @Nullable Long reachableBytes,
            @Nullable Integer leakCount) {}

    /** {@code next} is the cursor of the following page, if there is one. */
    public record DumpList(
            Instant from,
            Instant to,
            List<DumpEntry> dumps,
            @Nullable String next) {}

    private final JdbcClient jdbc;
    private final DumpResults results;
    private final DumpRepository rows;
    private final LeakFiling leaks;
    private final AppCodes codes;
    private final TransactionTemplate transaction;

    Dumps(
            JdbcClient jdbc,
            DumpResults results,
            DumpRepository rows,
            LeakFiling leaks,
            AppCodes codes,
            TransactionTemplate transaction) {
        this.rows = rows;
        this.leaks = leaks;
        this.codes = codes;
        this.transaction = transaction;
        this.jdbc = jdbc;
        this.results = results;
    }

    public Dump get(App app, String id) {
        return Optional.of(id)
                .filter(text -> text.matches(ID))
                .flatMap(text -> jdbc.sql(
                                "select * from heap_dumps where id = ?::uuid and app_number = ? and status <> 'UPLOADING'")
                        .params(text, app.number())
                        .query((row, i) -> Dump.of(row))
                        .optional())
                .orElseThrow(() -> Refusal.notFound("There is no heap dump " + id + "."));
    }

    /** Deletes the dump with its result, and the leaks that it filed. */
    public void delete(App app, String id) {
        UUID found = get(app, id).id();
        transaction.executeWithoutResult(
                status -> rows.findByIdAndAppNumber(found, app.number()).ifPresent(job -> {
                    leaks.withdraw(app, job);
                    rows.delete(job);
                }));
    }

    public DumpDetail detail(App app, String id) {
        Dump dump = get(app, id);
        return new DumpDetail(
                dump,
                dump.status() == DumpStatus.DONE
                        ? DumpAdvice.added(
                                results.get(dump.id(), new Build(app.number(), dump.appVersion(), dump.build())),
                                codes.of(app.number()))
                        : null);
    }

    /** Newest first. */
    public DumpList list(
            Query query, @Nullable DumpStatus status, @Nullable String sessionId, int limit, @Nullable String cursor) {
        var sql = new SessionSql(jdbc, query);
        var where = new StringJoiner(" and ").add(sql.where("s.received_at")).add("s.status <> 'UPLOADING'");
        Map<String, Object> values = new HashMap<>();
        if (status != null) {
            where.add("s.status = :status");
            values.put("status", status.name());
        }
        if (sessionId != null) {
            where.add("s.session_key = :session");
            values.put("session", Sessions.key(query.app(), sessionId));
        }
        if (cursor != null) {
            where.add(PageCursor.parse(cursor).rowsAfter("s.received_at", "s.id", values));
        }
        List<DumpEntry> found = sql.statement("""
                select s.*, r.reachable_bytes, r.leak_count from heap_dumps s left join dump_results r on r.dump_id = s.id
                where %s order by s.received_at desc, s.id desc limit %d""".formatted(where, limit + 1))
                .params(values)
                .query((row, i) -> new DumpEntry(
                        Dump.of(row), Rows.optionalLong(row, "reachable_bytes"), Rows.optionalInt(row, "leak_count")))
                .list();
        Dump last = found.size() > limit ? found.get(limit - 1).dump() : null;
        return new DumpList(
                query.window().from(),
                query.window().to(),
                last == null ? found : found.subList(0, limit),
                last == null ? null : new PageCursor(last.receivedAt(), last.id()).toString());
    }
}
