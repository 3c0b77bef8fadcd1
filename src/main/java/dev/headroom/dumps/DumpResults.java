package dev.headroom.dumps;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.BulkInsert;
import dev.headroom.heap.ClassTree;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.LruCache;
import dev.headroom.heap.DumpAnalysis.ReachableParts;
import dev.headroom.heap.DumpAnalysis.Space;
import dev.headroom.heap.ObfuscatedNames;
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

/**
 * Stored analyses. One that was made with a mapping has the restored names for good. Any other keeps the dump's own, so
 * that a mapping may come at any time.
 */
@Component
class DumpResults {
    private record Held(UUID dump, StoredHolder holder) {}

    private static final BulkInsert.Statement<Held> HOLDERS = new BulkInsert<Held>("dump_holders")
            .uuid("dump_id", Held::dump)
            .bool("cache", row -> row.holder().cache())
            .text("signature", row -> row.holder().signature())
            .text("class_name", row -> row.holder().className())
            .text("held_by", row -> row.holder().heldBy())
            .text("other_holders", row -> String.join("\n", row.holder().otherHolders()))
            .bigint("retained_bytes", row -> row.holder().retainedBytes())
            .bigint("native_bytes", row -> row.holder().nativeBytes())
            .build();

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final TransactionTemplate transaction;
    private final Mappings mappings;
    private final Lineups lineups;

    DumpResults(
            JdbcClient jdbc, JdbcTemplate bulk, TransactionTemplate transaction, Mappings mappings, Lineups lineups) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.transaction = transaction;
        this.mappings = mappings;
        this.lineups = lineups;
    }

    /** The result of a dump that is done, with the names that its build's mapping restores. */
    DumpAnalysis get(UUID id, Build build) {
        return restored(id, mappings.restorer(build));
    }

    /** Whether the dump's build now has a mapping that its analysis did not. */
    boolean predatesMapping(UUID id, Build build) {
        long current = mappings.restorer(build).mappingId();
        return current != Restorer.NO_MAPPING && current != analysisMapping(id);
    }

    void delete(UUID id) {
        jdbc.sql("delete from dump_results where dump_id = ?").param(id).update();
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
            saveNames(id, restored(id, restorer));
        });
    }

    DumpAnalysis asAnalysed(UUID id) {
        return jdbc.sql("select analysis from dump_results where dump_id = ?")
                .param(id)
                .query((row, i) -> JsonMapper.shared().readValue(row.getString(1), DumpAnalysis.class))
                .single();
    }

    void save(UUID id, BoundedResult result, long mappingId) {
        DumpAnalysis analysis = result.analysis();
        ReachableParts reachable = requireNonNull(analysis.reachable());
        List<LruCache> caches = StoredHolder.outermost(analysis.lruCaches());
        jdbc.sql("""
                insert into dump_results (dump_id, heap_bytes, reachable_bytes, large_object_bytes, cache_bytes, cache_native_bytes,
                    bitmap_bytes, bitmap_native_bytes, duplicate_bitmap_bytes, leak_count, analysis,
                    reachable_large_object_bytes, reachable_bitmap_bytes, reachable_bitmap_native_bytes,
                    analysis_mapping_id, mapping_id)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0))""")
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
                .param(reachable.largeObjectBytes())
                .param(reachable.bitmapBytes())
                .param(reachable.bitmapNativeBytes())
                .param(mappingId)
                .param(mappingId)
                .update();
        saveNames(id, analysis);
    }

    private DumpAnalysis restored(UUID id, Restorer restorer) {
        DumpAnalysis stored = asAnalysed(id);
        long used = analysisMapping(id);
        if (used == Restorer.NO_MAPPING) {
            return restorer.attempt(stored, stored::restored);
        }
        return used == restorer.mappingId()
                ? stored
                : stored.withNote("These names come from a mapping that has been replaced or deleted since. If that"
                        + " one was wrong, upload the dump again.");
    }

    private long analysisMapping(UUID id) {
        return jdbc.sql("select coalesce(analysis_mapping_id, 0) from dump_results where dump_id = ?")
                .param(id)
                .query(Long.class)
                .single();
    }

    /** What the reports across dumps read, with the names that the analysis has now. */
    private void saveNames(UUID id, DumpAnalysis analysis) {
        ClassTree tree = analysis.dominatorTree();
        jdbc.sql("update dump_results set obfuscated = ?, class_tree = ? where dump_id = ?")
                .param(ObfuscatedNames.areIn(analysis))
                .param(tree == null ? null : JsonMapper.shared().writeValueAsString(tree))
                .param(id)
                .update();
        lineups.save(id, Lineup.of(analysis));
        HOLDERS.run(
                bulk,
                StoredHolder.allOf(analysis).stream()
                        .map(holder -> new Held(id, holder))
                        .toList());
    }
}
