package dev.headroom.rollup;

import dev.headroom.database.AppTable;
import dev.headroom.database.Cutoffs;
import dev.headroom.database.Lock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps the rollups up to date. Every replica tries, and one at a time does it. */
@Component
public class Roller implements AppTable.Owner {
    private static final Logger log = LoggerFactory.getLogger(Roller.class);
    private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(4);

    private final JdbcTemplate jdbc;
    private final JdbcClient client;
    private final TransactionTemplate transaction;
    private final RollupQueue queue;
    private final AdmittedValues admitted;
    private final WaitingValues waiting;
    private final Cutoffs cutoffs;
    private long nextRun = System.nanoTime();
    private long newestSeen;

    Roller(
            JdbcTemplate jdbc,
            JdbcClient client,
            TransactionTemplate transaction,
            RollupQueue queue,
            AdmittedValues admitted,
            WaitingValues waiting,
            Cutoffs cutoffs,
            MeterRegistry meters) {
        this.jdbc = jdbc;
        this.client = client;
        this.transaction = transaction;
        this.queue = queue;
        this.admitted = admitted;
        this.waiting = waiting;
        this.cutoffs = cutoffs;
        Gauge.builder("headroom.rollup.lag", () -> queue.lag().toMillis() / 1000.0)
                .baseUnit("seconds")
                .description("How long the oldest stored batch has waited to show in reports")
                .register(meters);
    }

    /** Applies all that is queued, and waits for its turn if it must. */
    public void catchUp() {
        while (pass(true)) {}
    }

    @Scheduled(fixedDelay = 250)
    void tick() {
        long start = System.nanoTime();
        boolean more = false;
        try {
            if (start - nextRun < 0 && !ingestHasPaused()) {
                return;
            }
            more = pass(false);
        } catch (RuntimeException e) {
            log.warn("Rollup failed, and will be tried again: {}", e.toString());
        }
        // Most of a pass is reading and rewriting rollup rows, and it touches about the same rows whether it
        // carries one second's events or four. So under load it rests ten times as long as it worked.
        long end = System.nanoTime();
        nextRun = end + (more ? 0 : Math.min(10 * (end - start), LONGEST_REST_NANOS));
    }

    @Scheduled(initialDelay = 1, fixedDelay = 24, timeUnit = TimeUnit.HOURS)
    void expire() {

        int deleted = admitted.expire(cutoffs.rollupStart()) + waiting.expire(cutoffs.rawStart());
        if (deleted > 0) {
            log.info("Deleted {} expired rows of the rollups' caps", deleted);
        }
    }

    @Override
    public List<AppTable> appTables() {
        return Stream.of("rollups", "open_periods", "waiting_values", "dimension_values")
                .map(table -> new AppTable(table, 2000))
                .toList();
    }

    private boolean ingestHasPaused() {
        long before = newestSeen;
        newestSeen = queue.newest();
        return newestSeen == before;
    }

    /** Says whether more is waiting. */
    private boolean pass(boolean wait) {
        return Boolean.TRUE.equals(transaction.execute(status -> {
            if (wait) {
                Lock.ROLLUP.take(client);
            } else if (!Lock.ROLLUP.tryTake(client)) {
                return false;
            }
            // These tables grow faster than their statistics.
            jdbc.execute("set local enable_seqscan = off");
            var changes = new Changes();
            boolean more = queue.take(changes);
            int expired = changes.prune(cutoffs.rollupStart());
            if (expired > 0) {
                log.info("Dropped {} changes to rollups that are past retention", expired);
            }
            var writer = new RollupWriter(jdbc);
            new Capping(admitted, waiting).apply(changes, writer::add);
            writer.write();
            return more;
        }));
    }
}
