package dev.headroom.metrics;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.headroom.apps.App;
import dev.headroom.database.Pool;
import dev.headroom.database.Pools;
import dev.headroom.database.Reading;
import dev.headroom.http.ReportSettings;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Reads all apps' gauges for a scrape, several apps at once, and in a time that neither their number nor one of them
 * decides.
 *
 * <p>Each scrape asks for every app anew. An app that is not done in time is answered with its last figures, and its
 * reading goes on for the next scrape. So a large fleet's gauges are at worst a scrape or two old, where waiting would
 * time out and blind every alert. Only an app without recent figures is waited for longer.
 */
@Component
class FleetReader {
    private static final Logger log = LoggerFactory.getLogger(FleetReader.class);

    /** Prometheus gives a scrape ten seconds unless told otherwise, and sending takes some. */
    static final Duration PATIENCE = Duration.ofSeconds(6);

    /** Within the 30 seconds that the docs and the chart give a scrape. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(24);

    /** After so long, Prometheus would itself have stopped showing a series. */
    private static final Duration RECENT = Duration.ofMinutes(5);

    /** A reading's end: gauges, or why there are none. */
    private record Outcome(PackedGauges gauges, @Nullable RuntimeException failure, long endedAtNanos) {}

    private static final Outcome NOT_YET = new Outcome(new PackedGauges(new Scrape()), null, 0);

    /** The newest reading of an app, and the outcome of the one before. */
    private record Readings(
            CompletableFuture<Outcome> newest, @Nullable Outcome earlier) {}

    private final ExecutorService readers =
            Executors.newFixedThreadPool(Pool.FLEET.size(), new CustomizableThreadFactory("fleet-"));
    private final ScheduledExecutorService timeouts =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("fleet-timeout-"));
    private final AppGauges gauges;
    private final Pools pools;
    private final TransactionTemplate transaction;
    private final ReportSettings settings;
    private final Clock clock;
    private final Map<Integer, Readings> byAppNumber = new HashMap<>();

    FleetReader(AppGauges gauges, Pools pools, TransactionTemplate transaction, ReportSettings settings, Clock clock) {
        this.gauges = gauges;
        this.pools = pools;
        this.transaction = transaction;
        this.settings = settings;
        this.clock = clock;
    }

    /** An app whose reports fail is left out. If all do, the fault is not theirs, and the scrape fails. */
    List<PackedGauges> read(List<App> apps, Duration patience, Duration longestWait) {
        List<Readings> begun = begin(apps);
        await(begun.stream(), patience);
        await(begun.stream().filter(readings -> readings.earlier == null), longestWait.minus(patience));
        List<PackedGauges> parts = new ArrayList<>();
        List<RuntimeException> failures = new ArrayList<>();
        var staleness = new Scrape();
        for (int i = 0; i < apps.size(); i++) {
            Readings readings = begun.get(i);
            boolean done = readings.newest.isDone();
            Outcome outcome = done ? readings.newest.join() : requireNonNullElse(readings.earlier, NOT_YET);
            parts.add(outcome.gauges);
            if (outcome.failure != null) {
                failures.add(outcome.failure);
            }
            staleness
                    .with("app", apps.get(i).id())
                    .gauge(
                            "gauges.stale",
                            "1 if the app's figures are an earlier scrape's, or could not be read",
                            !done || outcome.failure != null ? 1 : 0);
        }
        if (!apps.isEmpty() && failures.size() == apps.size()) {
            throw failures.get(0);
        }
        parts.add(new PackedGauges(staleness));
        return parts;
    }

    @PreDestroy
    void stop() {
        readers.shutdownNow();
        timeouts.shutdownNow();
    }

    private static void await(Stream<Readings> some, Duration longest) {
        CompletableFuture.allOf(some.map(Readings::newest).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, longest.toNanos(), NANOSECONDS)
                .join();
    }

    /** A reading that is under way is shared, so an app never has two. */
    private synchronized List<Readings> begin(List<App> apps) {
        // Callers see different apps, so one that is not asked for may still be wanted. A deleted app's figures go by
        // age.
        byAppNumber.values().removeIf(readings -> readings.newest.isDone() && ifRecent(readings.newest) == null);
        List<Readings> begun = new ArrayList<>();
        for (App app : apps) {
            Readings readings = byAppNumber.get(app.number());
            if (readings == null || readings.newest.isDone()) {
                readings = new Readings(
                        CompletableFuture.supplyAsync(() -> read(app), readers),
                        readings == null ? null : ifRecent(readings.newest));
            }
            byAppNumber.put(app.number(), readings);
            begun.add(readings);
        }
        return begun;
    }

    private static @Nullable Outcome ifRecent(CompletableFuture<Outcome> ended) {
        return ended.isCompletedExceptionally() || System.nanoTime() - ended.join().endedAtNanos > RECENT.toNanos()
                ? null
                : ended.join();
    }

    private Outcome read(App app) {
        try (Reading reading = pools.beginReading(Pool.FLEET)) {
            ScheduledFuture<?> timeout = timeouts.scheduleWithFixedDelay(
                    reading::cancel, settings.timeout().toSeconds(), 1, SECONDS);
            try {
                var scrape = new Scrape();
                // Most reports open a transaction to stream their rows. Sharing one saves each a round trip.
                transaction.executeWithoutResult(status -> gauges.addTo(scrape, app, clock.instant()));
                return new Outcome(new PackedGauges(scrape), null, System.nanoTime());
            } finally {
                timeout.cancel(false);
            }
        } catch (RuntimeException e) {
            log.warn("The gauges of {} could not be read: {}", app.id(), e.toString());
            return new Outcome(new PackedGauges(new Scrape()), e, System.nanoTime());
        }
    }
}
