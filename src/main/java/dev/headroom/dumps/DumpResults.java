package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.hprof.DumpAnalysis;
import dev.headroom.hprof.DumpAnalysis.LruCache;
import dev.headroom.hprof.DumpAnalysis.Space;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Stored analyses. They keep the dump's own names, so that a mapping may come at any time. */
@Component
public class DumpResults {
    private record Held(UUID dump, Holder holder) {}

    private static final BulkInsert.Statement<Held> HOLDERS = new BulkInsert<Held>("dump_holders")
            .uuid("dump_id", Held::dump)
            .bool("cache", row -> row.holder().cache())
            .text("signature", row -> row.holder().signature())
            .text("class_name", row -> row.holder().className())
            .text("held_by", row -> row.holder().heldBy())
            .bigint("retained_bytes", row -> row.holder().retainedBytes())
            .bigint("native_bytes", row -> row.holder().nativeBytes())
            .build();

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;

    DumpResults(JdbcClient jdbc, JdbcTemplate bulk) {
        this.jdbc = jdbc;
        this.bulk = bulk;
    }

    /** The result of a dump that is done. */
    public DumpAnalysis get(App app, String appVersion, UUID id) {
        return asAnalysed(id);
    }

    DumpAnalysis asAnalysed(UUID id) {
        return jdbc.sql("select analysis from dump_results where dump_id = ?")
                .param(id)
                .query((row, i) -> JsonMapper.shared().readValue(row.getString(1), DumpAnalysis.class))
                .single();
    }

    void save(UUID id, BoundedResult result) {
        DumpAnalysis analysis = result.analysis();
        List<LruCache> caches = Holder.outermost(analysis.lruCaches());
        jdbc.sql("""
                insert into dump_results (dump_id, heap_bytes, reachable_bytes, large_object_bytes, cache_bytes, cache_native_bytes,
                    bitmap_bytes, bitmap_native_bytes, duplicate_bitmap_bytes, leak_count, analysis)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""")
                .param(id)
                .param(analysis.heapBytes())
                .param(analysis.reachableBytes())
                .param(analysis.spaces().stream()
                        .filter(space -> space.name().equals("app-large-objects"))
                        .map(Space::bytes)
                        .findAny()
                        .orElse(null))
                .param(caches.stream().mapToLong(LruCache::retainedBytes).sum())
                .param(caches.stream().mapToLong(LruCache::nativeBytes).sum())
                .param(analysis.bitmaps().bytes())
                .param(analysis.bitmaps().nativeBytes())
                .param(analysis.bitmaps().duplicateBytes())
                .param(analysis.leaks().size())
                .param(result.json())
                .update();
        saveHolders(id, analysis);
    }

    private void saveHolders(UUID id, DumpAnalysis analysis) {
        HOLDERS.run(
                bulk,
                Holder.allOf(analysis).stream()
                        .map(holder -> new Held(id, holder))
                        .toList());
    }
}
