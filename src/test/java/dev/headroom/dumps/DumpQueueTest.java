package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.FROM_256M;
import static dev.headroom.dumps.TestDumps.leaking;
import static dev.headroom.dumps.TestDumps.upload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.database.Cutoffs;
import dev.headroom.dumps.DumpQueue.Claim;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;

/** The test plays the workers. One that dies simply stops, and its lease runs out. */
class DumpQueueTest {
    private final TestServer server = TestDumps.withoutWorkers();
    private final TestApp app = server.newApp();
    private final DumpQueue queue = server.bean(DumpQueue.class);
    private final DumpJob job = server.bean(DumpJob.class);

    @Test
    void aJobIsTakenOverOnlyAfterItsLeaseAndThenItsFormerHolderIsShutOut() {
        String id = upload(app, FROM_256M, leaking(1));
        Claim first = queue.claim().orElseThrow();
        assertThat(queue.claim()).isEmpty();

        Claim second = takeOver();

        assertThatThrownBy(() -> queue.renew(first)).isInstanceOf(DumpQueue.LostClaim.class);
        assertThatThrownBy(() -> queue.finish(first, "Too late")).isInstanceOf(DumpQueue.LostClaim.class);
        queue.renew(second);
        assertThat(status(id)).isEqualTo("analysing");
    }

    @Test
    void leaksCountOnceIfTheWorkerDiesAfterFilingThemAndTheSessionComesMeanwhile() throws InterruptedException {
        String id = upload(app, FROM_256M + "&sessionId=late", leaking(1));
        Claim dying = queue.claim().orElseThrow();
        server.jdbc()
                .sql("alter table heap_dumps add constraint last_step_fails check (status <> 'DONE')")
                .update();
        try {
            assertThatThrownBy(() -> job.run(dying)).isInstanceOf(DataIntegrityViolationException.class);
        } finally {
            server.jdbc()
                    .sql("alter table heap_dumps drop constraint last_step_fails")
                    .update();
        }
        assertThat(app.get("leaks").get("leaks")).hasSize(1);
        assertThat(server.count("dump_chunks")).isZero();
        app.store(new TestBatch("late"));

        job.run(takeOver());

        assertThat(status(id)).isEqualTo("done");
        assertThat(app.get("leaks").at("/leaks/0/sessions").asInt()).isOne();
        assertThat(app.get("sessions/dump-" + id).get("leaks")).hasSize(1);
        assertThat(app.get("sessions/late").get("leaks")).isEmpty();
    }

    @Test
    void aJobThatKeepsKillingItsWorkerFailsAndANewUploadTriesAgain() throws InterruptedException {
        byte[] file = leaking(1);
        String id = upload(app, FROM_256M, file);
        for (int i = 0; i < DumpJob.MAX_ATTEMPTS; i++) {
            takeOver();
        }

        job.run(takeOver());

        assertThat(app.get("heap-dumps/" + id).get("error").asString()).contains("cut short 3 times");
        assertThat(status(id)).isEqualTo("failed");
        assertThat(server.count("dump_chunks")).isZero();

        assertThat(upload(app, FROM_256M, Api.gzip(file))).isEqualTo(id);
        job.run(queue.claim().orElseThrow());
        assertThat(TestDumps.done(app, id).has("error")).isFalse();
    }

    @Test
    void afterTroubleThatMayPassTheNextAttemptWaitsForTheLease() throws InterruptedException {
        upload(app, FROM_256M, leaking(1));
        // Reading the file fails.
        server.jdbc().sql("update dump_chunks set position = 1").update();

        job.run(queue.claim().orElseThrow());

        assertThat(queue.claim()).isEmpty();
        assertThat(takeOver().job().attempts).isEqualTo(2);
    }

    @Test
    void anAnalysedDumpWaitsForAsLongAsItsLeaksCanNotBeStored() throws InterruptedException {
        String id = upload(app, FROM_256M, leaking(1));
        server.jdbc().sql("""
                create function full_disk() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
                create trigger full_disk before insert on leaks execute function full_disk()""").update();
        try {
            for (int i = 0; i <= DumpJob.MAX_ATTEMPTS; i++) {
                assertThatThrownBy(() -> job.run(takeOver())).hasMessageContaining("out of disk");
            }
        } finally {
            server.jdbc().sql("drop function full_disk cascade").update();
        }

        job.run(takeOver());

        assertThat(status(id)).isEqualTo("done");
        assertThat(app.get("leaks").get("leaks")).hasSize(1);
    }

    @Test
    void aJobWhoseFileWasLeftOutOfABackupSaysSo() throws InterruptedException {
        String id = upload(app, FROM_256M, leaking(1));
        server.jdbc().sql("delete from dump_chunks").update();

        job.run(queue.claim().orElseThrow());

        assertThat(app.get("heap-dumps/" + id).get("error").asString()).contains("The file is gone");
    }

    @Test
    void stoppingTheServiceGivesTheJobBackAndCostsNoAttempt() {
        String id = upload(app, FROM_256M, leaking(1));
        var workers = new DumpWorkers(queue, job, TestDumps.settings(64, Duration.ofMinutes(1)));
        workers.start();
        ProcessHandle child = TestDumps.awaitChild(ProcessHandle.current());

        workers.stop();

        await().until(() -> !child.isAlive());
        assertThat(status(id)).isEqualTo("queued");
        assertThat(queue.claim().orElseThrow().job().attempts).isOne();
    }

    @Test
    void appsTakeTurns() {
        String first = upload(app, FROM_256M, leaking(1));
        String second = upload(app, FROM_256M, leaking(2));
        String others = upload(server.newApp(), FROM_256M, leaking(3));

        List<String> order = new ArrayList<>();
        for (Optional<Claim> next = queue.claim(); next.isPresent(); next = queue.claim()) {
            order.add(next.get().job().id.toString());
            queue.finish(next.get(), "Skipped");
        }

        assertThat(order).containsExactly(first, others, second);
    }

    @Test
    void anAppWhoseDumpTookLongWaitsUntilOthersHaveHadAsMuchTime() {
        upload(app, FROM_256M, leaking(1));
        String slowSecond = upload(app, FROM_256M, leaking(2));
        TestApp quiet = server.newApp();
        List<String> quick = List.of(upload(quiet, FROM_256M, leaking(1)), upload(quiet, FROM_256M, leaking(2)));

        // It is still running, on another worker, after ten minutes.
        Claim slow = queue.claim().orElseThrow();
        server.jdbc()
                .sql("update heap_dumps set worked_at = worked_at - interval '10 min'")
                .update();
        queue.renew(slow);

        for (String id : List.of(quick.get(0), quick.get(1), slowSecond)) {
            Claim next = queue.claim().orElseThrow();
            assertThat(next.job().id).hasToString(id);
            queue.finish(next, "Skipped");
        }
    }

    @Test
    void anAppPastItsDailyLimitWaitsAndIsRefusedWhileOthersGoOn() throws InterruptedException {
        upload(app, FROM_256M, leaking(1));
        String waiting = upload(app, FROM_256M, leaking(2));
        job.run(queue.claim().orElseThrow());
        assertThat(server.count("heap_dumps join dump_results on dump_id = id where result_bytes = length(analysis)"))
                .isOne();
        server.jdbc()
                .sql("update heap_dumps set result_bytes = 512 << 20 where status = 'DONE'")
                .update();

        assertThat(queue.claim()).isEmpty();
        assertThat(TestDumps.post(app, FROM_256M, leaking(3)).problem(429)).contains("headroom.dumps.daily-limit");
        String others = upload(server.newApp(), FROM_256M, leaking(1));
        assertThat(queue.claim().orElseThrow().job().id).hasToString(others);

        server.jdbc()
                .sql("update heap_dumps set finished_at = finished_at - interval '25 h'")
                .update();
        assertThat(queue.claim().orElseThrow().job().id).hasToString(waiting);
    }

    @Test
    void resultsLastAsLongAsLeaksAndOtherJobsAsLongAsRawData() throws InterruptedException {
        String done = upload(app, FROM_256M, leaking(1));
        job.run(queue.claim().orElseThrow());
        upload(app, FROM_256M, leaking(2));

        expireAfter(Duration.ofDays(29));
        assertThat(server.count("heap_dumps")).isEqualTo(2);
        expireAfter(Duration.ofDays(32));
        assertThat(server.count("heap_dumps")).isOne();
        assertThat(server.count("dump_chunks")).isZero();
        assertThat(status(done)).isEqualTo("done");
        expireAfter(Duration.ofDays(15 * 30));
        assertThat(server.count("dump_results") + server.count("dump_holders")).isZero();
    }

    private void expireAfter(Duration time) {
        Cutoffs cutoffs = server.bean(Cutoffs.class);
        server.bean(DumpExpiry.class)
                .deleteBefore(
                        cutoffs.rawStart().plus(time), cutoffs.rollupStart().plus(time));
    }

    private Claim takeOver() {
        server.jdbc()
                .sql("update heap_dumps set held_until = now() - interval '1 s'")
                .update();
        return queue.claim().orElseThrow();
    }

    private String status(String id) {
        return app.get("heap-dumps/" + id).get("status").asString();
    }
}
