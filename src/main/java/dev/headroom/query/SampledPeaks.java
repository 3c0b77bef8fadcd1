package dev.headroom.query;

import dev.headroom.database.Rows;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * One session's peaks. The rollups have them too, but know no install.
 *
 * @param install a hash that tells installs apart
 */
public record SampledPeaks(
        long install, @Nullable Long heapBytes, @Nullable Long anonBytes) {
    private record GroupText(long at, String values) {}

    /**
     * For a query by day. Passes on some of the sessions that have a peak: for each value of a dimension, the share that is given for it.
     * Each group is asked once where its sessions go.
     */
    public static void forEach(
            SessionSql sql,
            Dimension dimension,
            Map<String, Double> shares,
            Function<GroupKey, Consumer<SampledPeaks>> actions) {
        String sampled = KeySample.byFewValues(sql, dimension, shares);
        String statement = SessionSql.ofLiveAndErased(table -> """
                select %s, hashtextextended(%s, 0) as install, s.peak_bytes, s.anon_peak_bytes from %s s
                where %s and coalesce(s.peak_bytes, s.anon_peak_bytes) is not null and %s""".formatted(
                        sql.group("s.started_at"), SessionSql.INSTALL, table, sql.where("s.started_at"), sampled));
        Map<GroupText, Consumer<SampledPeaks>> byGroup = new HashMap<>();
        sql.statement(statement).query((RowCallbackHandler) row -> {
            var group = new GroupText(Rows.millis(row, "group_at"), row.getString("group_values"));
            Consumer<SampledPeaks> action = byGroup.get(group);
            if (action == null) {
                action = actions.apply(sql.key(row));
                byGroup.put(group, action);
            }
            action.accept(new SampledPeaks(
                    row.getLong("install"),
                    Rows.optionalLong(row, "peak_bytes"),
                    Rows.optionalLong(row, "anon_peak_bytes")));
        });
    }
}
