package dev.headroom.grouping;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import dev.headroom.releases.Build;
import dev.headroom.texts.SharedTexts;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One app's turn at the queue: a transaction of about a fifth of a second, under the app's lock.
 *
 * <p>That lock is why the newest mapping has the last word, although neither an upload nor a commit takes it. An upload
 * queues a walk over its version in the transaction that brings the mapping into use. A report that an earlier turn
 * grouped by the old names is found by that walk, and every later turn sees the new ones.
 */
@Component
class GroupingTurn {
    private static final Logger log = LoggerFactory.getLogger(GroupingTurn.class);
    private static final int ENTRIES = 200;
    private static final Duration LENGTH = Duration.ofMillis(200);

    /** Reports with the same of these are in the same group. */
    private record Source(Build build, UUID digest) {}

    private final Map<GroupingQueue.Subject, GroupedTable<?>> tables = new EnumMap<>(GroupingQueue.Subject.class);
    private final GroupingQueue queue;
    private final SharedTexts texts;
    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final TransactionTemplate transaction;
    private final Counter setAside;

    GroupingTurn(
            List<GroupedTable<?>> tables,
            GroupingQueue queue,
            SharedTexts texts,
            JdbcClient jdbc,
            JdbcTemplate bulk,
            TransactionTemplate transaction,
            MeterRegistry meters) {
        tables.forEach(table -> this.tables.put(table.subject(), table));
        this.queue = queue;
        this.texts = texts;
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.transaction = transaction;
        setAside = Counter.builder("headroom.grouping.set.aside")
                .description("Traces and stacks that could not be grouped")
                .register(meters);
    }

    /** False if the app has nothing waiting, or somebody else holds its lock. */
    boolean take(int app) {
        List<GroupingQueue.Entry> taken = new ArrayList<>();
        try {
            return underLock(app, () -> {
                taken.addAll(queue.newest(app, ENTRIES));
                boolean caughtUp = group(app, taken) && taken.size() < ENTRIES;
                return (caughtUp && walkOn(app)) || !taken.isEmpty();
            });
        } catch (RuntimeException | StackOverflowError e) {
            if (taken.isEmpty() || !isFaultOfData(e)) {
                throw e;
            }
            taken.forEach(entry -> groupAlone(app, entry));
            return true;
        }
    }

    /** The entry leaves the queue either way. Its reports keep the group they had, until their mapping changes. */
    private void groupAlone(int app, GroupingQueue.Entry entry) {
        try {
            underLock(app, () -> group(app, List.of(entry)));
        } catch (RuntimeException | StackOverflowError e) {
            if (!isFaultOfData(e)) {
                throw e;
            }
            queue.remove(app, List.of(entry.id()));
            setAside.increment();
            log.warn("Set aside {} that could not be grouped: {}", entry.subject(), entry.reports(), e);
        }
    }

    private static boolean isFaultOfData(Throwable failure) {
        return failure instanceof DataIntegrityViolationException
                || !(failure instanceof DataAccessException || failure instanceof TransactionException);
    }

    private boolean underLock(int app, BooleanSupplier work) {
        return transaction.execute(status -> GroupingQueue.lock(app).tryTake(jdbc) && work.getAsBoolean());
    }

    /** False if time ran out first. */
    private boolean group(int app, List<GroupingQueue.Entry> entries) {
        boolean all = true;
        for (GroupedTable<?> table : tables.values()) {
            List<GroupingQueue.Entry> own = entries.stream()
                    .filter(entry -> entry.subject() == table.subject())
                    .toList();
            all &= own.isEmpty() || group(app, table, own);
        }
        return all;
    }

    private <G> boolean group(int app, GroupedTable<G> table, List<GroupingQueue.Entry> entries) {
        long end = System.nanoTime() + LENGTH.toNanos();
        Map<Source, Optional<G>> known = new HashMap<>();
        Map<QueuedReports, G> groups = new LinkedHashMap<>();
        List<Long> done = new ArrayList<>();
        for (GroupingQueue.Entry entry : entries) {
            QueuedReports reports = entry.reports();
            // A text that is gone was deleted with its reports.
            known.computeIfAbsent(
                            new Source(reports.build(), reports.digest()),
                            source -> texts.find(source.digest()).map(text -> table.groupOf(source.build(), text)))
                    .ifPresent(group -> groups.put(reports, group));
            done.add(entry.id());
            if (System.nanoTime() - end > 0) {
                break;
            }
        }
        table.file(app, groups);
        queue.remove(app, done);
        return done.size() == entries.size();
    }

    /** Takes the app's newest walk a step further. False if there is none. */
    private boolean walkOn(int app) {
        Optional<GroupingQueue.Walk> newest = queue.newestWalk(app);
        newest.ifPresent(walk -> {
            GroupedTable<?> table = requireNonNull(tables.get(walk.subject()));
            boolean goesOn =
                    walk.version() == null ? table.convertSome(app) : queueDay(app, table, walk, walk.version());
            if (!goesOn) {
                queue.remove(app, List.of(walk.id()));
            }
        });
        return newest.isPresent();
    }

    private boolean queueDay(int app, GroupedTable<?> table, GroupingQueue.Walk walk, String version) {
        Optional<Instant> last = lastReportBefore(table, app, walk.before());
        last.ifPresent(time -> {
            Instant from = time.minus(Duration.ofDays(1));
            var writes = new Writes();
            GroupingQueue.add(writes, table.subject(), table.reportsOf(app, version, from, time));
            writes.send(bulk);
            queue.advance(app, walk, from);
        });
        return last.isPresent();
    }

    private Optional<Instant> lastReportBefore(GroupedTable<?> table, int app, Instant time) {
        return jdbc.sql("select at from " + table.name() + " where app_number = ? and at < ? order by at desc limit 1")
                .params(app, Rows.timestamp(time))
                .query((row, i) -> Rows.instant(row, "at"))
                .optional();
    }
}
