package dev.headroom.query;

import dev.headroom.database.Rows;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * One session's peaks. The rollups have them too, but know no install.
 *
 * @param install a hash that tells installs apart
 * @param even whether it is in the even share, and not only in that of its rare class
 */
public record SampledPeaks(
        long install,
        boolean even,
        @Nullable Long heapBytes,
        @Nullable Long anonBytes) {
    private record GroupText(long at, String values) {}

    /**
     * For a query by day. Passes on some of the sessions that have a peak: for each of a few values of a dimension, the
     * shares that are given for it. Each group is asked once where its sessions go.
     */
    public static void forEach(
            SessionSql sql,
            Dimension dimension,
            Map<String, SampleShares> shares,
            Function<GroupKey, Consumer<SampledPeaks>> actions) {
        // Each share has a condition of its own, so that the planner can find the best indexes for each.
        var even = new StringJoiner(" or ");
        var extra = new StringBuilder();
        shares.forEach((value, own) -> {
            String hasValue = sql.isAmong(dimension, Set.of(value));
            even.add(hasValue + " and " + KeySample.of(own.even()));
            own.ofRareClasses()
                    .forEach((deviceClass, share) -> extra.append(" or %s and s.device_class = any(%s) and %s"
                            .formatted(hasValue, sql.bind(new String[] {deviceClass}), KeySample.of(share))));
        });
        String statement = SessionSql.ofLiveAndErased(table -> """
                select %s, hashtextextended(%s, 0) as install, (%s) as even, s.peak_bytes, s.anon_peak_bytes from %s s
                where %s and coalesce(s.peak_bytes, s.anon_peak_bytes) is not null and (%s%s)""".formatted(
                sql.group("s.started_at"), SessionSql.INSTALL, even, table, sql.where("s.started_at"), even, extra));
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
                    row.getBoolean("even"),
                    Rows.optionalLong(row, "peak_bytes"),
                    Rows.optionalLong(row, "anon_peak_bytes")));
        });
    }
}
