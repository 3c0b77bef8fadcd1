package dev.headroom.erasure;

import dev.headroom.apps.DeletedApps;
import dev.headroom.database.AppTable;
import dev.headroom.dumps.DumpErasure;
import dev.headroom.rollup.Roller;
import dev.headroom.store.SessionEraser;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes the data of deleted apps in short transactions. Any replica goes on where another has stopped. */
@Component
class AppSweeper {
    private static final Logger log = LoggerFactory.getLogger(AppSweeper.class);

    /** A sweep pauses after this long, so that it holds up neither a shutdown nor other scheduled work. */
    private static final Duration TURN = Duration.ofSeconds(10);

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final DeletedApps apps;
    private final SessionEraser eraser;
    private final DumpErasure dumps;
    private final Roller roller;
    private final List<AppTable.Owner> owners;

    AppSweeper(
            JdbcClient jdbc,
            TransactionTemplate transaction,
            DeletedApps apps,
            SessionEraser eraser,
            DumpErasure dumps,
            Roller roller,
            List<AppTable.Owner> owners) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.apps = apps;
        this.eraser = eraser;
        this.dumps = dumps;
        this.roller = roller;
        this.owners = owners;
    }

    @Scheduled(initialDelay = 2, fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void run() {
        long end = System.nanoTime() + TURN.toNanos();
        try {
            for (int app : apps.due()) {
                if (new Sweep(app, end).run()) {
                    apps.swept(app);
                }
            }
        } catch (RuntimeException e) {
            log.warn("Deleted apps can't be swept just now: {}", e.toString());
        }
    }

    private final class Sweep {
        private final int app;
        private final long endNanos;

        private Instant sessionsFrom = Instant.EPOCH;

        Sweep(int app, long endNanos) {
            this.app = app;
            this.endNanos = endNanos;
        }

        /** Goes the way that data flows, so that nothing refills a table behind it. False if its time ran out. */
        boolean run() {
            if (!repeat(() -> dumps.someOfApp(app)) || !repeat(this::deleteSomeSessions)) {
                return false;
            }
            // The queue may still hold changes of the app.
            roller.catchUp();
            return owners.stream()
                    .flatMap(owner -> owner.appTables().stream())
                    .allMatch(table -> repeat(() -> table.deleteSome(jdbc, app)));
        }

        /** Runs a step, each time in a transaction of its own, until it finds nothing to delete. */
        private boolean repeat(BooleanSupplier step) {
            while (System.nanoTime() - endNanos < 0) {
                boolean found = transaction.execute(status -> {
                    apps.lock(app);
                    return step.getAsBoolean();
                });
                if (!found) {
                    return true;
                }
            }
            return false;
        }

        private boolean deleteSomeSessions() {
            Optional<Instant> reached = eraser.eraseOldest(app, sessionsFrom);
            sessionsFrom = reached.orElse(sessionsFrom);
            return reached.isPresent();
        }
    }
}
