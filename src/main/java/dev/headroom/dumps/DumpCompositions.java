package dev.headroom.dumps;

import dev.headroom.database.Rows;
import dev.headroom.dumps.DumpComposition.DumpHolder;
import dev.headroom.http.Refusal;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.GroupOrder;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code heap-composition} report. */
@Component
public class DumpCompositions {
    public static final int LISTED = 20;

    private static final int MAX_GROUPS = 1000;

    private record ListKey(GroupKey group, boolean caches) {}

    private final JdbcClient jdbc;

    DumpCompositions(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Each group lists at most so many retainers, and as many caches. */
    public List<Group<DumpComposition>> groups(Query query, int listed) {
        var sql = new SessionSql(jdbc, query);
        String dumps =
                "select s.id, s.growth_limit_bytes::float8 as growth_limit, %s from heap_dumps s where %s and s.status = 'DONE'"
                        .formatted(sql.group("s.received_at"), sql.where("s.received_at"));
        Map<ListKey, List<DumpHolder>> holders = holders(sql, dumps, listed);
        List<Group<DumpComposition>> groups = sql.statement("""
                select group_at, group_values, count(*) as dumps,
                       avg(reachable_bytes)::bigint as reachable, avg(reachable_bytes / growth_limit) as reachable_share,
                       avg(cache_bytes)::bigint as caches, avg((cache_bytes - cache_native_bytes) / growth_limit) as cache_share,
                       avg(large_object_bytes::float8 / nullif(heap_bytes, 0)) as large_share,
                       avg(bitmap_bytes)::bigint as bitmaps, avg(bitmap_native_bytes)::bigint as native_bitmaps,
                       avg(bitmap_bytes / greatest(heap_bytes::float8 + bitmap_native_bytes, 1)) as bitmap_share,
                       avg(duplicate_bitmap_bytes)::bigint as duplicates,
                       avg(reachable_large_object_bytes::float8 / nullif(reachable_bytes, 0)) as reachable_large_share,
                       avg(reachable_bitmap_bytes)::bigint as reachable_bitmaps,
                       avg(reachable_bitmap_bytes / greatest(reachable_bytes::float8 + reachable_bitmap_native_bytes, 1))
                           as reachable_bitmap_share
                from (%s) d join dump_results on dump_id = d.id group by 1, 2""".formatted(dumps))
                .query((row, i) -> {
                    GroupKey key = sql.key(row);
                    return new Group<>(
                            key,
                            composition(
                                    row,
                                    holders.getOrDefault(new ListKey(key, false), List.of()),
                                    holders.getOrDefault(new ListKey(key, true), List.of())));
                })
                .list();
        return new GroupOrder().sorted(groups, Group::key);
    }

    private static Map<ListKey, List<DumpHolder>> holders(SessionSql sql, String dumps, int listed) {
        Map<ListKey, List<DumpHolder>> lists = new HashMap<>();
        sql.statement("""
                select ranked.*, names.class_name, names.held_by, names.other_holders from (
                    select group_at, group_values, cache, signature,
                           count(*) as dumps, avg(retained_bytes)::bigint as retained, avg(native_bytes)::bigint as native,
                           max(retained_bytes) as most, avg((retained_bytes - native_bytes) / growth_limit) as share,
                           (array_agg(dump_id order by retained_bytes desc, dump_id desc))[1] as biggest,
                           row_number() over (partition by group_at, group_values, cache order by sum(retained_bytes) desc, signature) as place
                    from (%s) d join dump_holders on dump_id = d.id group by 1, 2, 3, 4) ranked
                join dump_holders names on (names.dump_id, names.cache, names.signature) = (biggest, ranked.cache, ranked.signature)
                where place <= :listed order by place""".formatted(dumps)).param("listed", listed).query((RowCallbackHandler) row -> {
            lists.computeIfAbsent(new ListKey(sql.key(row), row.getBoolean("cache")), added -> new ArrayList<>())
                    .add(holder(row));
            if (lists.size() > 2 * MAX_GROUPS) {
                throw Refusal.badRequest(
                        "The answer would list the retainers of too many groups. Group by less, or shorten the window.");
            }
        });
        return lists;
    }

    private static DumpHolder holder(ResultSet row) throws SQLException {
        return new DumpHolder(
                row.getString("signature"),
                row.getString("class_name"),
                row.getString("held_by"),
                StoredHolder.holders(row),
                row.getLong("dumps"),
                row.getLong("retained"),
                row.getLong("native"),
                row.getLong("most"),
                row.getObject("share", Double.class),
                row.getObject("biggest", UUID.class));
    }

    private static DumpComposition composition(ResultSet row, List<DumpHolder> retainers, List<DumpHolder> caches)
            throws SQLException {
        return new DumpComposition(
                row.getLong("dumps"),
                row.getLong("reachable"),
                row.getObject("reachable_share", Double.class),
                row.getLong("caches"),
                row.getObject("cache_share", Double.class),
                row.getObject("large_share", Double.class),
                row.getLong("bitmaps"),
                row.getLong("native_bitmaps"),
                row.getDouble("bitmap_share"),
                Rows.optionalLong(row, "duplicates"),
                row.getObject("reachable_large_share", Double.class),
                row.getLong("reachable_bitmaps"),
                row.getDouble("reachable_bitmap_share"),
                retainers,
                caches);
    }
}
