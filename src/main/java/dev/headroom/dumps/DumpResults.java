package dev.headroom.dumps;

import dev.headroom.database.BulkInsert;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.LruCache;
import dev.headroom.heap.DumpAnalysis.Space;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.releases.Build;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/** Stored analyses. They keep the dump's own names, so that a mapping may come at any time. */
@Component
class DumpResults {
    private record Held(UUID dump, StoredHolder holder) {}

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
    private final TransactionTemplate transaction;
    private final Mappings mappings;

    DumpResults(JdbcClient jdbc, JdbcTemplate bulk, TransactionTemplate transaction, Mappings mappings) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.transaction = transaction;
        this.mappings = mappings;
    }

    /** The result of a dump that is done, with the names that its build's mapping restores. */
    DumpAnalysis get(UUID id, Build build) {
        return restored(id, mappings.restorer(build));
    }

    /** Signs the dump's holders anew, unless they are signed by the mapping that its build has now. */
    void followMapping(UUID id, Build build) {
        transaction.executeWithoutResult(status -> {
            // The mapping is looked up under this lock, so that of two replicas the later one has the later mapping.
            Optional<Long> signedBy = jdbc.sql(
                            "select coalesce(mapping_id, 0) from dump_results where dump_id = ? for update")
                    .param(id)
                    .query(Long.class)
                    .optional();
            Restorer restorer = mappings.restorer(build);
            if (signedBy.isEmpty() || signedBy.get() == restorer.mappingId()) {
                return;
            }
            jdbc.sql("update dump_results set mapping_id = nullif(?, 0) where dump_id = ?")
                    .params(restorer.mappingId(), id)
                    .update();
            jdbc.sql("delete from dump_holders where dump_id = ?").param(id).update();
            saveHolders(id, restored(id, restorer));
        });
    }

    DumpAnalysis asAnalysed(UUID id) {
        return jdbc.sql("select analysis from dump_results where dump_id = ?")
                .param(id)
                .query((row, i) -> JsonMapper.shared().readValue(row.getString(1), DumpAnalysis.class))
                .single();
    }

    void save(UUID id, BoundedResult result) {
        DumpAnalysis analysis = result.analysis();
        List<LruCache> caches = StoredHolder.outermost(analysis.lruCaches());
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

    private DumpAnalysis restored(UUID id, Restorer restorer) {
        DumpAnalysis raw = asAnalysed(id);
        return restorer.attempt(raw, raw::restored);
    }

    private void saveHolders(UUID id, DumpAnalysis analysis) {
        HOLDERS.run(
                bulk,
                StoredHolder.allOf(analysis).stream()
                        .map(holder -> new Held(id, holder))
                        .toList());
    }
}
