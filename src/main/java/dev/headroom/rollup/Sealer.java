package dev.headroom.rollup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.App;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Folds the rollups of each past hour and day into a row for each layout, which takes a sixth of the room.
 *
 * <p>While a period lasts, its cohorts need rows of their own, so that a pass rewrites only those that changed. Most of
 * such a row is its key, its index entry and the names of its screens, and those hardly differ from its neighbour's.
 * Tallies add up, so a late change simply opens a row beside the sealed one, and no answer depends on what is sealed.
 */
@Component
public class Sealer {
    private static final Logger log = LoggerFactory.getLogger(Sealer.class);

    /** Most batches have come by then. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    /** Sealing rewrites what was sealed before. So it waits until it frees about as much, or else for a day. */
    private static final int ROWS_WORTH_SEALING = 1000;

    /** A large fleet's late batches would else have the last hours sealed over and over. */
    private static final Duration SHORTEST_OPEN = Duration.ofMinutes(1);

    private static final Duration LONGEST_OPEN = Duration.ofDays(1);

    /** A sealed row is read whole, so it takes no more cohorts once it has this much. */
    private static final int FULL_BYTES = 1 << 20;

    /** The key of the sealed row that is not full. No cohort has a line break, and the full ones have more after it. */
    private static final String GROWING = "\n";

    /** How long one run holds up the rollups at most, beyond the period that it is at. */
    private static final Duration RUN = Duration.ofMillis(200);

    private record Period(int app, int hours, long at) {}

    private final JdbcTemplate jdbc;
    private final JdbcClient client;
    private final TransactionTemplate transaction;
    private final Clock clock;

    Sealer(JdbcTemplate jdbc, JdbcClient client, TransactionTemplate transaction, Clock clock) {
        this.jdbc = StoredCohorts.fetchingFewRows(jdbc);
        this.client = client;
        this.transaction = transaction;
        this.clock = clock;
    }

    @Scheduled(initialDelay = 5, fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void tick() {
        long start = System.nanoTime();
        try {
            for (Period period : due()) {
                if (System.nanoTime() - start < RUN.toNanos()) {
                    seal(period);
                }
            }
        } catch (RuntimeException e) {
            log.warn("Sealing rollups failed, and will be tried again: {}", e.toString());
        }
    }

    /** Seals all of an app's periods, whether they are due or not. */
    public void sealAll(App app) {
        periods("app_number = ?", app.number()).forEach(this::seal);
    }

    private List<Period> due() {
        return periods(
                """
                at + hours * interval '1 hour' < ? and since < now() - (case when open_rows >= ? then ? else ? end)::interval
                order by open_rows desc limit 100""",
                Rows.timestamp(clock.instant().minus(GRACE)),
                ROWS_WORTH_SEALING,
                SHORTEST_OPEN.toString(),
                LONGEST_OPEN.toString());
    }

    private List<Period> periods(String condition, Object... arguments) {
        return jdbc.query(
                "select * from open_periods where " + condition,
                (row, i) -> new Period(row.getInt("app_number"), row.getInt("hours"), Rows.millis(row, "at")),
                arguments);
    }

    private void seal(Period period) {
        transaction.executeWithoutResult(status -> {
            Lock.ROLLUP.take(client);
            String ofPeriod = "(app_number, hours, at) = (?, ?, from_millis(?))";
            // Another replica may have come first.
            if (jdbc.update("delete from open_periods where " + ofPeriod, period.app, period.hours, period.at) == 0) {
                return;
            }
            for (Layout layout : Layout.values()) {
                var sealed = new SealedRow(period, layout);
                RowCallbackHandler add = row -> StoredCohorts.forEach(row, Measure.ALL.size(), sealed::add);
                jdbc.query(
                        "delete from rollups where %s and layout = ? and (cohorts is null or cohort = ?) returning %s"
                                .formatted(ofPeriod, StoredCohorts.columns(Measure.ALL)),
                        add,
                        period.app,
                        period.hours,
                        period.at,
                        layout.number,
                        GROWING);
                sealed.write(GROWING);
            }
        });
    }

    private final class SealedRow {
        private final Period period;
        private final Layout layout;

        /** Neighbours in this order are alike, which is what makes them compress. */
        private final SortedMap<String, List<byte[]>> cohorts = new TreeMap<>();

        private int bytes;

        SealedRow(Period period, Layout layout) {
            this.period = period;
            this.layout = layout;
        }

        void add(String cohort, List<byte[]> tallies) {
            cohorts.merge(cohort, tallies, SealedRow::sum);
            bytes += cohort.length();
            for (byte[] tally : tallies) {
                bytes += tally.length;
            }
            if (bytes >= FULL_BYTES) {
                write(GROWING + UUID.randomUUID());
            }
        }

        void write(String key) {
            if (cohorts.isEmpty()) {
                return;
            }
            List<@Nullable Object> values =
                    new ArrayList<>(List.of(period.app, layout.number, period.hours, period.at, key));
            values.add(StoredCohorts.list(cohorts.keySet().stream()
                    .map(cohort -> cohort.getBytes(UTF_8))
                    .toList()));
            for (int i = 0; i < Measure.ALL.size(); i++) {
                List<byte[]> column = new ArrayList<>();
                for (List<byte[]> tallies : cohorts.values()) {
                    column.add(tallies.get(i));
                }
                values.add(StoredCohorts.list(column));
            }
            jdbc.update(
                    "insert into rollups (app_number, layout, hours, at, %s) values (?, ?, ?, from_millis(?), ?, ?%s)"
                            .formatted(StoredCohorts.columns(Measure.ALL), ", ?".repeat(Measure.ALL.size())),
                    values.toArray());
            cohorts.clear();
            bytes = 0;
        }

        private static List<byte[]> sum(List<byte[]> some, List<byte[]> others) {
            var summary = new Summary();
            summary.add(Measure.ALL, some, 1);
            summary.add(Measure.ALL, others, 1);
            return Measure.ALL.stream()
                    .map(measure -> Objects.requireNonNullElse(summary.encode(measure), StoredCohorts.NONE))
                    .toList();
        }
    }
}
