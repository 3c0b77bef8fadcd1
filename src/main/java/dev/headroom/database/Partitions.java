package dev.headroom.database;

import jakarta.annotation.PostConstruct;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ObjectUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Keeps a partition for every day of batches and month of rollups within retention, and some ahead.
 *
 * <p>A backup or a forgotten transaction may read a table for days. Attaching a partition needs no lock that a reader
 * holds, so ingest never depends on them. Dropping one does, so it is done apart, and waits for the reader to go.
 */
@Component
public class Partitions {
    private static final Logger log = LoggerFactory.getLogger(Partitions.class);
    private static final int DAYS_AHEAD = 3;

    /** Attaching waits only for other changes of the table, and holds up nobody while it does. */
    private static final Duration ATTACH_PATIENCE = Duration.ofSeconds(3);

    /** Ingest queues up behind a drop that waits for its lock. */
    private static final Duration DROP_PATIENCE = Duration.ofMillis(100);

    /** Bounds the months that are made under a clock that is centuries off. */
    private static final Period LONGEST_HELD = Period.ofYears(5);

    private record Table(String name, Period span, String storage) {
        String partition(LocalDate start) {
            return name + "_" + start.format(DateTimeFormatter.BASIC_ISO_DATE);
        }
    }

    /** Batches are found by their session alone, and sampling their many columns is dear. So that is done seldom. */
    private static final Table BATCHES =
            new Table("batches", Period.ofDays(1), "toast_tuple_target = 8160, autovacuum_analyze_scale_factor = 4");

    /** Room in each page lets a rollup be rewritten where it is. */
    private static final Table ROLLUPS =
            new Table("rollups", Period.ofMonths(1), "fillfactor = 70, toast_tuple_target = 8160");

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final Cutoffs cutoffs;
    private final Retention retention;
    private final Clock clock;

    Partitions(JdbcClient jdbc, TransactionTemplate transaction, Cutoffs cutoffs, Retention retention, Clock clock) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.cutoffs = cutoffs;
        this.retention = retention;
        this.clock = clock;
    }

    @PostConstruct
    @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
    public void maintain() {
        attachMissing();
        dropExpired();
    }

    /** Returns false if a partition has to stay for now, because its table is in use. */
    public boolean dropExpired() {
        boolean batchesDone = dropBefore(BATCHES, date(cutoffs.rawStart()));
        boolean rollupsDone = dropBefore(ROLLUPS, date(cutoffs.rollupStart()));
        return batchesDone && rollupsDone;
    }

    /** Throws unless a batch of now could be written. Its partition is made first if it is missing. */
    public void requireWritable() {
        // It writes nothing, but fails where the server is read-only, or the table is locked or not ours to change.
        jdbc.sql("delete from batches where false").update();
        LocalDate today = date(clock.instant());
        if (!partitionsOf(BATCHES).contains(BATCHES.partition(today))
                && !change(ATTACH_PATIENCE, () -> attach(BATCHES, today))) {
            throw new IllegalStateException("Today's partition is missing, and batches is locked");
        }
    }

    /** Makes every partition that a write may need by this replica's clock, be that right or wrong. */
    public void attachMissing() {
        var now = new ExpiryPoint(clock.instant(), retention);
        LocalDate end = date(now.time()).plusDays(DAYS_AHEAD + 1);
        attachMissing(BATCHES, date(now.rawStart()), end);
        // A change to a rollup is applied unless it is past the cut-off, which may be held further back.
        LocalDate firstMonth = ObjectUtils.max(
                date(cutoffs.rollupStart()), date(now.rollupStart()).minus(LONGEST_HELD));
        attachMissing(ROLLUPS, firstMonth, end);
    }

    private void attachMissing(Table table, LocalDate first, LocalDate end) {
        List<String> existing = partitionsOf(table);
        for (LocalDate start : first.datesUntil(end, table.span).toList()) {
            if (!existing.contains(table.partition(start)) && !change(ATTACH_PATIENCE, () -> attach(table, start))) {
                log.warn("{} is locked, so {} is not made yet", table.name, table.partition(start));
                return;
            }
        }
    }

    /** {@code create table … partition of} would do this in one, but under the table's exclusive lock. */
    private void attach(Table table, LocalDate start) {
        String partition = table.partition(start);
        // Another replica may have come first.
        if (!partitionsOf(table).contains(partition)) {
            jdbc.sql("create table %s (like %s including all excluding indexes) with (%s)"
                            .formatted(partition, table.name, table.storage))
                    .update();
            jdbc.sql("alter table %s attach partition %s for values from ('%s 00:00Z') to ('%s 00:00Z')"
                            .formatted(table.name, partition, start, start.plus(table.span)))
                    .update();
        }
    }

    private boolean dropBefore(Table table, LocalDate cutoff) {
        for (String partition : partitionsOf(table)) {
            if (partition.matches(table.name + "_\\d{8}") && partition.compareTo(table.partition(cutoff)) < 0) {
                if (!change(DROP_PATIENCE, () -> drop(table, partition))) {
                    log.warn(
                            "A long transaction or a backup is reading {}, so {} stays for now", table.name, partition);
                    return false;
                }
            }
        }
        return true;
    }

    private void drop(Table table, String partition) {
        if (partitionsOf(table).contains(partition)) {
            jdbc.sql("drop table " + partition).update();
            log.info("Dropped the partition {}, which is past retention", partition);
        }
    }

    /** Runs a change in a transaction of its own. Returns false if it had to wait too long for a lock. */
    private boolean change(Duration patience, Runnable statements) {
        try {
            transaction.executeWithoutResult(status -> {
                Lock.PARTITIONS.take(jdbc);
                jdbc.sql("set local lock_timeout = " + patience.toMillis()).update();
                statements.run();
            });
            return true;
        } catch (DataAccessException e) {
            if (DatabaseFailure.CONTENDED.caused(e)) {
                return false;
            }
            throw e;
        }
    }

    private List<String> partitionsOf(Table table) {
        return jdbc.sql("""
                select relname from pg_class join pg_inherits on inhrelid = oid
                where inhparent = ?::regclass order by relname""")
                .param(table.name)
                .query((row, i) -> row.getString(1))
                .list();
    }

    private static LocalDate date(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
}
