package dev.headroom.dumps;

import dev.headroom.mappings.Mappings;
import dev.headroom.releases.Build;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Has the holders of stored dumps signed anew when their build's mapping comes, changes or goes. Finding those dumps
 * means looking at all, so it is done only after some mapping has changed, and once after a start.
 */
@Component
class MappingFollower {
    private static final Logger log = LoggerFactory.getLogger(MappingFollower.class);

    /** A run pauses after this long, so that it holds up neither a shutdown nor other scheduled work. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private record StaleDump(UUID id, Build build) {}

    private final JdbcClient jdbc;
    private final Mappings mappings;
    private final DumpResults results;

    /** The revision of the mappings that all dumps are known to follow. */
    private String followed = "";

    MappingFollower(JdbcClient jdbc, Mappings mappings, DumpResults results) {
        this.jdbc = jdbc;
        this.mappings = mappings;
        this.results = results;
    }

    @Scheduled(initialDelay = 2, fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    synchronized void run() {
        try {
            String revision = mappings.revision();
            if (!revision.equals(followed) && followInTurns(staleByApp())) {
                followed = revision;
            }
        } catch (RuntimeException e) {
            log.warn("Dumps can't follow their mappings just now: {}", e.toString());
        }
    }

    /** One dump of each app after another, so that a large app's mapping delays no other's. False if time ran out. */
    private boolean followInTurns(Deque<Queue<StaleDump>> apps) {
        long end = System.nanoTime() + TURN.toNanos();
        while (!apps.isEmpty()) {
            Queue<StaleDump> ofApp = apps.remove();
            StaleDump dump = ofApp.remove();
            results.followMapping(dump.id(), dump.build());
            if (!ofApp.isEmpty()) {
                apps.add(ofApp);
            }
            if (System.nanoTime() - end >= 0) {
                break;
            }
        }
        return apps.isEmpty();
    }

    /** Each app's newest first, since those are the ones that reports show. */
    private Deque<Queue<StaleDump>> staleByApp() {
        record Signed(Build build, long mappingId, List<UUID> dumps) {}
        List<Signed> all = jdbc.sql("""
                select d.app_number, d.app_version, d.build, coalesce(r.mapping_id, 0) as mapping_id,
                       array_agg(d.id order by d.received_at desc) as dumps
                from heap_dumps d join dump_results r on r.dump_id = d.id
                group by 1, 2, 3, 4 order by max(d.received_at) desc""")
                .query((row, i) -> new Signed(Build.fromRow(row), row.getLong("mapping_id"), List.of((UUID[])
                        row.getArray("dumps").getArray())))
                .list();
        Map<Integer, Queue<StaleDump>> byApp = new HashMap<>();
        for (Signed signed : all) {
            if (signed.mappingId() != mappings.restorer(signed.build()).mappingId()) {
                Queue<StaleDump> ofApp = byApp.computeIfAbsent(signed.build().app(), app -> new ArrayDeque<>());
                signed.dumps().forEach(id -> ofApp.add(new StaleDump(id, signed.build())));
            }
        }
        return new ArrayDeque<>(byApp.values());
    }
}
