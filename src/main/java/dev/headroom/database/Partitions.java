package dev.headroom.database;

import jakarta.annotation.PostConstruct;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps a partition for every day of batches and month of rollups within retention, and some ahead. */
@Component
public class Partitions {
    private static final Logger log = LoggerFactory.getLogger(Partitions.class);
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final Retention retention;
    private final Clock clock;

    Partitions(JdbcClient jdbc, TransactionTemplate transaction, Retention retention, Clock clock) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.retention = retention;
        this.clock = clock;
    }

    @PostConstruct
    @Scheduled(initialDelay = 10, fixedDelay = 10, timeUnit = TimeUnit.MINUTES)
    public void maintain() {
        Instant now = clock.instant();
        LocalDate today = date(now);
        maintain("batches", date(retention.rawStart(now)), today.plusDays(4), Period.ofDays(1));
        maintain("rollups", date(retention.rollupStart(now)), today.plusDays(4), Period.ofMonths(1));
    }

    private void maintain(String table, LocalDate first, LocalDate end, Period span) {
        try {
            createAndDrop(table, first, end, span);
        } catch (DataAccessException e) {
            // A backup holds its locks for hours, and must not keep a replica from starting.
            if (!(e.getCause() instanceof SQLException cause && LOCK_NOT_AVAILABLE.equals(cause.getSQLState()))) {
                throw e;
            }
            log.warn("A long query or a backup is reading {}, so its partitions wait for the next check", table);
        }
    }

    private void createAndDrop(String table, LocalDate first, LocalDate end, Period span) {
        transaction.executeWithoutResult(status -> {
            Lock.PARTITIONS.take(jdbc);
            // Ingest queues up behind a change that waits for a long query. Better to try again later.
            jdbc.sql("set local lock_timeout = '3s'").update();
            Set<String> existing = new TreeSet<>(jdbc.sql(
                            "select relname from pg_class join pg_inherits on inhrelid = oid where inhparent = ?::regclass")
                    .param(table)
                    .query((row, i) -> row.getString(1))
                    .list());
            for (LocalDate start : first.datesUntil(end, span).toList()) {
                if (!existing.contains(name(table, start))) {
                    // Room in each page lets a rollup be rewritten where it is.
                    String options = table.equals("rollups")
                            ? "with (fillfactor = 70, toast_tuple_target = 8160)"
                            : "with (toast_tuple_target = 8160)";
                    jdbc.sql("create table %s partition of %s for values from ('%s 00:00Z') to ('%s 00:00Z') %s"
                                    .formatted(name(table, start), table, start, start.plus(span), options))
                            .update();
                }
            }
            for (String partition : existing) {
                if (partition.matches(table + "_\\d{8}") && partition.compareTo(name(table, first)) < 0) {
                    jdbc.sql("drop table " + partition).update();
                }
            }
        });
    }

    private static String name(String table, LocalDate start) {
        return table + "_" + start.format(DateTimeFormatter.BASIC_ISO_DATE);
    }

    private static LocalDate date(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
}
