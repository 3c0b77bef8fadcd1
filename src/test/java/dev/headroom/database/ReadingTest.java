package dev.headroom.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReadingTest {
    private final TestServer server = TestServer.shared();
    private final Pools pools = server.bean(Pools.class);

    @Test
    void aSecondLargeReportWaitsForTheFirstAndSmallOnesAndScrapesDoNot() {
        CompletableFuture<Integer> second;
        try (Reading first = pools.beginReading(Pool.REPORTS)) {
            assertThat(readOneByteMore(first, ReceivedBytes.SMALL)).isOne();
            second = CompletableFuture.supplyAsync(
                    () -> readAfter(Pool.REPORTS, ReceivedBytes.SMALL), task -> new Thread(task).start());

            assertThat(CompletableFuture.supplyAsync(() -> readAfter(Pool.REPORTS, 0))
                            .join())
                    .isOne();
            assertThat(CompletableFuture.supplyAsync(() -> readAfter(Pool.FLEET, ReceivedBytes.SMALL))
                            .join())
                    .isOne();
            await().during(Duration.ofMillis(300)).until(() -> !second.isDone());
        }
        assertThat(second.join()).isOne();
    }

    @Test
    void aCancelledReadingRunsNoMoreStatements() {
        try (Reading reading = pools.beginReading(Pool.REPORTS)) {
            reading.cancel();

            assertThatThrownBy(() -> readOneByteMore(reading, 0)).matches(DatabaseFailure.CANCELLED::caused);
        }
    }

    private int readAfter(Pool pool, long bytes) {
        try (Reading reading = pools.beginReading(pool)) {
            return readOneByteMore(reading, bytes);
        }
    }

    /** The limit follows the heap, which is gigabytes here, so most of the bytes are only said to have come. */
    private int readOneByteMore(Reading reading, long bytes) {
        try {
            reading.received(Math.toIntExact(bytes));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        return server.jdbc().sql("select 1").query(Integer.class).single();
    }
}
