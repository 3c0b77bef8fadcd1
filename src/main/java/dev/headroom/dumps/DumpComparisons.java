package dev.headroom.dumps;

import dev.headroom.heap.Growth;
import dev.headroom.http.Refusal;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code heap-comparison} report: what grew between two dumps, or between two groups of them. */
@Component
public class DumpComparisons {
    /** Of a side's retainers, the biggest so many take part. A thousand dumps can name thousands, nearly all tiny. */
    private static final int COMPARED = 200;

    /** One side. Its sizes are means over all its dumps, also those that lack a retainer. */
    public record ComparedDumps(String name, long dumps, long reachableBytes, long obfuscatedDumps) {}

    /** {@code deltaBytes} is the growth of the reachable Java heap. */
    public record DumpComparison(
            ComparedDumps baseline,
            ComparedDumps candidate,
            long deltaBytes,
            List<Growth> growth,
            List<String> notes) {}

    /** Makes statements on a side's dumps, which they know as {@code chosen}. */
    private record Side(String name, Function<String, JdbcClient.StatementSpec> statement) {}

    private final JdbcClient jdbc;

    DumpComparisons(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public DumpComparison ofDumps(Dump baseline, Dump candidate) {
        return compare(side(baseline), side(candidate));
    }

    public DumpComparison ofGroups(Query query, Dimension by, String baseline, String candidate) {
        return compare(side(query, by, baseline), side(query, by, candidate));
    }

    private Side side(Dump dump) {
        if (dump.status() != DumpStatus.DONE) {
            throw Refusal.badRequest("Dump " + dump.id() + " has no analysis: it is "
                    + dump.status().label() + ".");
        }
        Map<String, UUID> id = Map.of("id", dump.id());
        return new Side(
                dump.id().toString(),
                select -> jdbc.sql("with chosen as (select :id::uuid as dump_id) " + select)
                        .params(id));
    }

    private Side side(Query query, Dimension by, String value) {
        var sql = new SessionSql(jdbc, query.where(by, List.of(by.checked(value))));
        String chosen = "with chosen as (select s.id as dump_id from heap_dumps s where %s and s.status = 'DONE') "
                .formatted(sql.where("s.received_at"));
        return new Side(value, select -> sql.statement(chosen + select));
    }

    private static DumpComparison compare(Side baseline, Side candidate) {
        ComparedDumps before = totals(baseline);
        ComparedDumps after = totals(candidate);
        List<String> notes = new ArrayList<>();
        for (ComparedDumps side : List.of(before, after)) {
            if (side.dumps() == 0) {
                throw Refusal.notFound("There is no analysed dump of " + side.name() + " in this period and filters.");
            }
            if (side.obfuscatedDumps() > 0) {
                notes.add("The names in " + side.name() + " look obfuscated, so its retainers match only those of the"
                        + " same build. Upload its mapping.");
            }
        }
        return new DumpComparison(
                before,
                after,
                after.reachableBytes() - before.reachableBytes(),
                Growth.between(
                        retainers(baseline, before.dumps()),
                        before.reachableBytes(),
                        retainers(candidate, after.dumps()),
                        after.reachableBytes()),
                notes);
    }

    private static ComparedDumps totals(Side side) {
        return side.statement()
                .apply("""
                        select count(*), avg(reachable_bytes)::bigint, count(*) filter (where obfuscated)
                        from chosen join dump_results using (dump_id)""")
                .query((row, i) -> new ComparedDumps(side.name(), row.getLong(1), row.getLong(2), row.getLong(3)))
                .single();
    }

    /** Each has the names that it has in the dump where it is biggest. */
    private static List<Growth.Measured> retainers(Side side, long dumps) {
        return side.statement()
                .apply("""
                        select * from (
                            select distinct on (signature) signature, class_name, held_by, other_holders,
                                   sum(retained_bytes) over (partition by signature) as total
                            from chosen join dump_holders using (dump_id) where not cache
                            order by signature, retained_bytes desc, dump_id) biggest
                        order by total desc, signature limit :compared""")
                .param("compared", COMPARED)
                .query((row, i) -> new Growth.Measured(
                        row.getString("signature"),
                        row.getString("class_name"),
                        StoredHolder.holders(row),
                        row.getLong("total") / dumps))
                .list();
    }
}
