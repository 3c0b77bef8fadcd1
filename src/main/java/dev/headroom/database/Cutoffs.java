package dev.headroom.database;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The times before which data may be deleted. Whatever expires data asks here, and never the clock, because these
 * don't leap: {@link ExpiryProgress} has the rule.
 */
@Component
public final class Cutoffs {
    private static final Logger log = LoggerFactory.getLogger(Cutoffs.class);

    /** Checks come each minute. A longer silence was a suspended machine or an outage, in which nobody was alerted. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(5);

    /** Raw data is kept from one time on, and all else from the other. */
    public record Kept(Instant rawFrom, Instant rollupsFrom) {
        private Kept(ExpiryPoint point) {
            this(point.rawStart(), point.rollupStart());
        }
    }

    /**
     * Where expiry stands.
     *
     * @param held what the clock and the settings would keep, where that is a leap
     * @param graceSeconds the running time until expiry leaps unasked
     */
    public record Status(
            Kept kept, @Nullable Kept held, @Nullable Long graceSeconds) {}

    private final ExpiryTable table;
    private final TransactionTemplate transaction;
    private final Retention retention;
    private final Clock clock;

    /** As this replica last saw it, at {@link #seenAtNanos}. */
    private volatile ExpiryProgress seen;

    private long seenAtNanos = System.nanoTime();

    Cutoffs(
            ExpiryTable table,
            TransactionTemplate transaction,
            Retention retention,
            Clock clock,
            MeterRegistry meters) {
        this.table = table;
        this.transaction = transaction;
        this.retention = retention;
        this.clock = clock;
        ExpiryProgress stored = transaction.execute(status -> table.lock(wanted()));
        // Without its hold, so that each start logs that anew.
        seen = stored.acceptedUpTo(stored.accepted());
        advance();
        Gauge.builder("headroom.expiry.held", () -> seen.held() == null ? 0 : 1)
                .description("1 while data is kept that a jump of the clock or a lowered retention would delete")
                .register(meters);
    }

    /** The start of the oldest day of raw data that is kept. */
    public Instant rawStart() {
        return reached().rawStart();
    }

    /** The start of the oldest month of rollups that is kept, and so of OOMs, leaks and analysed dumps. */
    public Instant rollupStart() {
        return reached().rollupStart();
    }

    /** Catches up with the clock first. */
    public synchronized Status status() {
        advance();
        return seen.held() == null
                ? new Status(new Kept(reached()), null, null)
                : new Status(
                        new Kept(reached()),
                        new Kept(wanted()),
                        seen.graceLeft().toSeconds());
    }

    /**
     * Lets expiry leap at once. Returns false, and does nothing, unless {@code held} is what this replica would keep:
     * the admin may have looked at one whose clock or settings differ.
     */
    public synchronized boolean confirm(Kept held) {
        ExpiryPoint wanted = wanted();
        if (!held.equals(new Kept(wanted))) {
            return false;
        }
        change(progress -> progress.acceptedUpTo(wanted));
        return true;
    }

    @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
    synchronized void advance() {
        advance(ObjectUtils.min(Duration.ofNanos(System.nanoTime() - seenAtNanos), LONGEST_STEP));
    }

    /** Counts the time that this replica has run since it last looked, less what the others have counted meanwhile. */
    synchronized void advance(Duration elapsed) {
        Duration running = seen.running().plus(elapsed);
        change(shared -> shared.after(ObjectUtils.max(running.minus(shared.running()), Duration.ZERO), wanted()));
    }

    private void change(UnaryOperator<ExpiryProgress> how) {
        boolean wasHeld = seen.held() != null;
        seen = transaction.execute(status -> {
            ExpiryProgress changed = how.apply(table.lock(wanted()));
            table.save(changed);
            return changed;
        });
        seenAtNanos = System.nanoTime();
        if (seen.held() != null && !wasHeld) {
            logHold();
        } else if (seen.held() == null && wasHeld) {
            log.info("Expiry goes on: raw data is kept from {}, and rollups from {}", rawStart(), rollupStart());
        }
    }

    private void logHold() {
        ExpiryPoint wanted = wanted();
        log.warn(
                "Expiry is held. It had come to {} with a retention of {} days and {} months; now the clock says {},"
                        + " and the settings {} days and {} months. That would delete raw data before {} and rollups"
                        + " before {}. They are kept for {} more hours of running. Mend the clock or the settings, or"
                        + " confirm: GET /api/v1/retention, then POST its 'held' to /api/v1/retention/confirm.",
                seen.accepted().time(),
                seen.accepted().rawDays(),
                seen.accepted().rollupMonths(),
                wanted.time(),
                wanted.rawDays(),
                wanted.rollupMonths(),
                wanted.rawStart(),
                wanted.rollupStart(),
                seen.graceLeft().toHours());
    }

    /** The clock may have come back since the last check. */
    private ExpiryPoint reached() {
        return seen.accepted().notPast(wanted());
    }

    private ExpiryPoint wanted() {
        return new ExpiryPoint(clock.instant(), retention);
    }
}
