package dev.headroom.reports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.android.LeakCanaryText;
import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.rollup.GroupKey;
import dev.headroom.rollup.Query;
import dev.headroom.rollup.SessionSql;
import dev.headroom.store.StoredSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code leaks} report. */
@Component
public class Leaks {
    /** A group, and its newest trace. */
    public record Detail(@JsonUnwrapped Leak leak, String trace) {}

    /** One trace of one session. */
    public record Sighting(
            Instant at,
            String signature,
            String leakCanarySignature,
            String leakingClass,
            @Nullable Long retainedBytes) {}

    private static final class Reach {
        final Map<String, Long> sessions = new TreeMap<>(Comparator.comparing(GroupKey::sortText));
        final Set<String> leakCanarySignatures = new TreeSet<>();
        double bytes;
        long sized;
    }

    private final JdbcClient jdbc;

    Leaks(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Worst first. */
    public List<Leak> ranked(Query query) {
        return ranked(query, null);
    }

    /** The group that has this signature, or this LeakCanary signature. */
    public Detail detail(Query query, String anySignature) {
        record Newest(String signature, String trace) {}
        Newest newest = jdbc.sql(
                        "select signature, trace from leaks where app_number = :app and (signature = :it or leakcanary_signature = :it) order by at desc limit 1")
                .param("app", query.app().number())
                .param("it", Text.name(anySignature).toLowerCase(Locale.ROOT))
                .query((row, i) -> new Newest(row.getString(1), row.getString(2)))
                .optional()
                .orElseThrow(() -> Refusal.notFound("There is no leak " + anySignature + "."));
        return new Detail(ranked(query, newest.signature()).get(0), newest.trace());
    }

    List<Sighting> ofSession(StoredSession session) {
        return jdbc.sql("select * from leaks where session_key = ? order by at, analysis, position limit 200")
                .param(session.key())
                .query((row, i) -> new Sighting(
                        Rows.instant(row, "at"),
                        row.getString("signature"),
                        row.getString("leakcanary_signature"),
                        LeakCanaryText.parse(row.getString("trace")).get(0).leakingClass(),
                        Rows.optionalLong(row, "retained_bytes")))
                .list();
    }

    private List<Leak> ranked(Query query, @Nullable String only) {
        Map<String, Reach> reaches = new HashMap<>();
        if (only != null) {
            reaches.put(only, new Reach());
        }
        var sql = new SessionSql(jdbc, query);
        sql.statement("""
                select l.signature, s.device_class, count(distinct l.session_key) as sessions, sum(l.retained_bytes) as bytes,
                       count(l.retained_bytes) as sized, array_agg(distinct l.leakcanary_signature) as leakcanary
                from leaks l join sessions s on s.key = l.session_key
                where l.app_number = :app and %s and s.origin <> 'logcat' %s
                group by 1, 2""".formatted(sql.where("l.at"), only == null ? "" : "and l.signature = :only"))
                .param("only", only)
                .query((RowCallbackHandler) row -> {
                    Reach reach = reaches.computeIfAbsent(row.getString("signature"), added -> new Reach());
                    reach.sessions.put(row.getString("device_class"), row.getLong("sessions"));
                    reach.leakCanarySignatures.addAll(
                            List.of((String[]) row.getArray("leakcanary").getArray()));
                    reach.bytes += row.getDouble("bytes");
                    reach.sized += row.getLong("sized");
                });
        return jdbc
                .sql("select * from leak_groups where app_number = ? and signature = any(?)")
                .params(query.app().number(), reaches.keySet().toArray(String[]::new))
                .query((row, i) -> leak(row, requireNonNull(reaches.get(row.getString("signature")))))
                .list()
                .stream()
                .sorted(Comparator.comparingLong(Leak::sessions)
                        .thenComparingLong(leak -> requireNonNullElse(leak.retainedBytes(), 0L))
                        .reversed()
                        .thenComparing(Leak::signature))
                .toList();
    }

    private static Leak leak(ResultSet group, Reach reach) throws SQLException {
        return new Leak(
                group.getString("signature"),
                List.copyOf(reach.leakCanarySignatures),
                group.getString("leaking_class"),
                group.getBoolean("library"),
                group.getString("pattern"),
                group.getString("reference"),
                group.getString("advice"),
                reach.sessions.values().stream().mapToLong(Long::longValue).sum(),
                reach.sized == 0 ? null : Math.round(reach.bytes / reach.sized),
                reach.sessions);
    }
}
