package dev.headroom.dumps;

import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** This replica's threads that take jobs from the queue. */
@Component
class DumpWorkers implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(DumpWorkers.class);

    /** How soon a job is noticed that came in through another replica, or whose worker has died. */
    private static final long POLL_SECONDS = 2;

    private final Semaphore arrivals = new Semaphore(0);
    private final ExecutorService threads =
            Executors.newCachedThreadPool(new CustomizableThreadFactory("dump-worker-"));
    private final DumpQueue queue;
    private final DumpJob job;
    private final DumpSettings settings;
    private volatile boolean running;

    DumpWorkers(DumpQueue queue, DumpJob job, DumpSettings settings) {
        this.queue = queue;
        this.job = job;
        this.settings = settings;
    }

    void wake() {
        arrivals.release();
    }

    private void work() {
        try {
            while (running) {
                if (!workOnce() && arrivals.tryAcquire(POLL_SECONDS, TimeUnit.SECONDS)) {
                    arrivals.drainPermits();
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean workOnce() throws InterruptedException {
        try {
            Optional<DumpQueue.Claim> claim = queue.claim();
            if (claim.isPresent()) {
                job.run(claim.get());
            }
            return claim.isPresent();
        } catch (DumpQueue.LostClaim e) {
            return true;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (running) {
                log.warn("Dumps can't be analysed just now: {}", e.toString());
            }
            return false;
        }
    }

    @Override
    public void start() {
        running = true;
        for (int i = 0; i < settings.workers(); i++) {
            threads.execute(this::work);
        }
    }

    @Override
    public void stop() {
        running = false;
        threads.shutdownNow();
        try {
            threads.awaitTermination(DumpQueue.LEASE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
