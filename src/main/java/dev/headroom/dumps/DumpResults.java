package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Rows;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.LruCache;
import dev.headroom.heap.DumpAnalysis.Space;
import dev.headroom.mappings.Mappings;
import dev.headroom.query.Window;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/** Stored analyses. They keep the dump's own names, so that a mapping may come at any time. */
@Component
class DumpResults {
    private static final Logger log = LoggerFactory.getLogger(DumpResults.class);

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

    /** The result of a dump that is done, with the names that its version's mapping restores. */
    DumpAnalysis get(App app, String appVersion, UUID id) {
        return restored(app, appVersion, asAnalysed(id));
    }

    /** Signs the holders of a window's dumps anew where their mapping has come, changed or gone. Mostly there are none. */
    void followMappings(App app, Window window) {
        record Stale(UUID id, String version, @Nullable Long mappingId) {}
        List<Stale> all = jdbc.sql("""
                select d.id, d.app_version, m.id as mapping_id
                from heap_dumps d join dump_results r on r.dump_id = d.id
                left join mappings m on m.app_number = d.app_number and m.app_version = d.app_version and m.discard_at is null
                where d.app_number = ? and d.received_at >= ? and d.received_at < ? and r.mapping_id is distinct from m.id
                order by d.app_version""")
                .params(app.number(), Rows.timestamp(window.from()), Rows.timestamp(window.to()))
                .query((row, i) -> new Stale(
                        row.getObject("id", UUID.class),
                        row.getString("app_version"),
                        Rows.optionalLong(row, "mapping_id")))
                .list();
        for (Stale stale : all) {
            transaction.executeWithoutResult(status -> {
                // Whoever waited for this row's lock finds the work done.
                int changed = jdbc.sql(
                                "update dump_results set mapping_id = :mapping where dump_id = :id and mapping_id is distinct from :mapping::bigint")
                        .param("id", stale.id())
                        .param("mapping", stale.mappingId())
                        .update();
                if (changed == 1) {
                    jdbc.sql("delete from dump_holders where dump_id = ?")
                            .param(stale.id())
                            .update();
                    saveHolders(stale.id(), get(app, stale.version(), stale.id()));
                }
            });
        }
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

    private DumpAnalysis restored(App app, String appVersion, DumpAnalysis raw) {
        try {
            return mappings.find(app, appVersion).map(raw::restored).orElse(raw);
        } catch (DataAccessException e) {
            throw e;
        } catch (RuntimeException e) {
            // Both come from outside. One odd pair must not block the report across dumps.
            log.warn("The mapping of {} {} does not fit a dump, which keeps its names", app.id(), appVersion, e);
            return raw;
        }
    }

    private void saveHolders(UUID id, DumpAnalysis analysis) {
        HOLDERS.run(
                bulk,
                StoredHolder.allOf(analysis).stream()
                        .map(holder -> new Held(id, holder))
                        .toList());
    }
}
