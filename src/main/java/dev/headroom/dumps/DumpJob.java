package dev.headroom.dumps;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.dumps.DumpQueue.Claim;
import dev.headroom.http.Refusal;
import dev.headroom.mappings.Mappings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Takes one dump from the queue to its result. Storing the result also fixes the session that gets the leaks. So
 * whoever takes over after a crash sends the same batch to the same session, and the funnel stores it once.
 */
@Component
class DumpJob {
    static final int MAX_ATTEMPTS = 3;

    private static final Logger log = LoggerFactory.getLogger(DumpJob.class);

    private final DumpQueue queue;
    private final DumpChunks chunks;
    private final AnalysisLauncher launcher;
    private final DumpResults results;
    private final LeakFiling leaks;
    private final Mappings mappings;
    private final ChildMappings childMappings;
    private final Apps apps;
    private final MeterRegistry meters;

    DumpJob(
            DumpQueue queue,
            DumpChunks chunks,
            AnalysisLauncher launcher,
            DumpResults results,
            LeakFiling leaks,
            Mappings mappings,
            ChildMappings childMappings,
            Apps apps,
            MeterRegistry meters) {
        this.queue = queue;
        this.chunks = chunks;
        this.launcher = launcher;
        this.results = results;
        this.leaks = leaks;
        this.mappings = mappings;
        this.childMappings = childMappings;
        this.apps = apps;
        this.meters = meters;
    }

    void run(Claim claim) throws InterruptedException {
        DumpRow job = claim.job();
        if (job.attempts > MAX_ATTEMPTS) {
            finish(
                    claim,
                    "The analysis was cut short " + MAX_ATTEMPTS
                            + " times. The machine may lack the memory or the temporary space for it; Headroom's log may say.");
            return;
        }
        App app = apps.all().stream()
                .filter(any -> any.number() == job.appNumber)
                .findAny()
                .orElseThrow(DumpQueue.LostClaim::new);
        try {
            DumpRow analysed = job.hasResult() ? job : analyse(app, claim);
            leaks.file(app, analysed, results.asAnalysed(job.id));
            results.followMapping(job.id, analysed.ofBuild());
            finish(claim, null);
        } catch (UnfitDump e) {
            finish(claim, requireNonNull(e.getMessage()));
        } catch (IOException e) {
            // The lease is left to run out, so that a moment's trouble does not use up every attempt.
            log.warn("Attempt {} at dump {} failed: {}", job.attempts, job.id, e.getMessage());
        } catch (CompletionException | Refusal e) {
            // A funnel that is full is no fault of the dump, however long that lasts.
            if (Refusal.of(e).isTemporary()) {
                queue.update(claim, row -> row.attempts--);
            }
            throw e;
        } catch (InterruptedException stopping) {
            queue.release(claim);
            throw stopping;
        }
    }

    private DumpRow analyse(App app, Claim claim) throws UnfitDump, IOException, InterruptedException {
        DumpRow claimed = claim.job();
        if (!chunks.exist(claimed.id)) {
            throw new UnfitDump("The file is gone, as after a restore without dump_chunks. Upload the dump again.");
        }
        long mappingId = mappings.restorer(leaks.buildOf(app, claimed)).mappingId();
        var result = BoundedResult.of(launcher.analyse(
                chunks.open(claimed.id, claimed.uploadedBytes),
                claimed.uploadedBytes,
                childMappings.file(mappingId),
                claimed.growthLimitBytes,
                () -> queue.renew(claim)));
        return queue.update(claim, job -> {
            results.save(job.id, result, mappingId);
            job.resultBytes = result.json().length();
            leaks.chooseSession(app, job, result.analysis());
            chunks.delete(job.id);
            // What remains is another step, with attempts of its own.
            job.attempts = 1;
        });
    }

    private void finish(Claim claim, @Nullable String error) {
        queue.finish(claim, error);
        Counter.builder("headroom.dumps.finished")
                .description("Heap dumps whose analysis this replica has ended")
                .tag("status", (error == null ? DumpStatus.DONE : DumpStatus.FAILED).label())
                .register(meters)
                .increment();
    }
}
