package dev.headroom.dumps;

import dev.headroom.heap.ClassTree;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The {@code heap-tree} report: the dominator trees of the newest dumps, merged. */
@Component
public class DumpTrees {
    private static final int MAX_DUMPS = 100;

    /** The mean over so many dumps. There is no tree without any. */
    public record MergedTree(
            Instant from, Instant to, int dumps, @Nullable ClassTree dominatorTree) {}

    private final JdbcClient jdbc;

    DumpTrees(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public MergedTree merged(Query query) {
        var sql = new SessionSql(jdbc, query);
        List<ClassTree> trees = sql.statement("""
                        select class_tree from heap_dumps s join dump_results on dump_id = s.id
                        where %s and s.status = 'DONE' and class_tree is not null
                        order by s.received_at desc, s.id limit %d""".formatted(sql.where("s.received_at"), MAX_DUMPS))
                .query((row, i) -> JsonMapper.shared().readValue(row.getString(1), ClassTree.class))
                .list();
        return new MergedTree(
                query.window().from(),
                query.window().to(),
                trees.size(),
                trees.isEmpty() ? null : ClassTree.mean(trees));
    }
}
