package dev.headroom.dumps;

import dev.headroom.apps.App;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Hands out jobs under a lease. Once another replica has taken a job over, its former holder can change nothing. */
@Component
class DumpQueue {
    static final Duration LEASE = Duration.ofSeconds(15);

    /** A job as it was when claimed, and the proof of that claim. */
    record Claim(DumpRow job, UUID holder) {}

    /** The job has been taken over or deleted. */
    static final class LostClaim extends RuntimeException {
        LostClaim() {
            super(null, null, false, false);
        }
    }

    private final DumpRepository rows;
    private final DumpChunks chunks;
    private final TransactionTemplate transaction;
    private final DumpSettings settings;
    private final Clock clock;

    DumpQueue(
            DumpRepository rows,
            DumpChunks chunks,
            TransactionTemplate transaction,
            DumpSettings settings,
            Clock clock) {
        this.rows = rows;
        this.chunks = chunks;
        this.transaction = transaction;
        this.settings = settings;
        this.clock = clock;
    }

    /** The attempt counts from here, so that it counts even if it kills this process. */
    Optional<Claim> claim() {
        return transaction.execute(status -> rows.lockNext(
                        dayAgo(), settings.dailyLimit().toBytes())
                .map(job -> {
                    var claim = new Claim(job, UUID.randomUUID());
                    job.status = DumpStatus.ANALYSING;
                    job.holder = claim.holder();
                    job.attempts++;
                    rows.startWork(job.id);
                    renew(claim);
                    return claim;
                }));
    }

    /** Whether the app's results of the last 24 hours have reached the daily limit, so that its jobs wait. */
    boolean isPastDailyLimit(App app) {
        return rows.storedBytes(app.number(), dayAgo()) >= settings.dailyLimit().toBytes();
    }

    private Instant dayAgo() {
        return clock.instant().minus(Duration.ofDays(1));
    }

    void renew(Claim claim) {
        if (rows.hold(claim.job().id, claim.holder(), LEASE.toSeconds()) == 0) {
            throw new LostClaim();
        }
    }

    /** Changes the job in one transaction with whatever else {@code change} writes, and returns it. */
    DumpRow update(Claim claim, Consumer<DumpRow> change) {
        return transaction.execute(status -> {
            DumpRow job = rows.findByIdAndHolder(claim.job().id, claim.holder()).orElseThrow(LostClaim::new);
            change.accept(job);
            return job;
        });
    }

    /** Gives the job back, and does not count this attempt. */
    void release(Claim claim) {
        update(claim, job -> {
            job.status = DumpStatus.QUEUED;
            job.holder = null;
            job.attempts--;
        });
    }

    /** Ends the job, as done unless there is an error, and deletes the file. */
    void finish(Claim claim, @Nullable String error) {
        // Counts the time since the last renewal, which for a short job is all of it.
        renew(claim);
        update(claim, job -> {
            job.status = error == null ? DumpStatus.DONE : DumpStatus.FAILED;
            job.error = error;
            job.holder = null;
            job.finishedAt = clock.instant();
            chunks.delete(job.id);
        });
    }
}
