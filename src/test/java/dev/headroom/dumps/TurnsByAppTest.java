package dev.headroom.dumps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TurnsByAppTest {
    @Test
    void anAppsBacklogLeavesAThreadToOthersAndOutlastsAFailure() throws Exception {
        var slowWork = new CompletableFuture<String>();
        try (var turns = new TurnsByApp(2, "test-")) {
            List<CompletableFuture<String>> backlog = IntStream.range(0, 64)
                    .mapToObj(i -> turns.submit(1, slowWork::join))
                    .toList();
            CompletableFuture<String> last = turns.submit(1, () -> "last");

            assertThat(turns.submit(2, () -> "quiet").get()).isEqualTo("quiet");
            assertThat(last).isNotDone();

            slowWork.completeExceptionally(new IllegalStateException());
            assertThat(last.get()).isEqualTo("last");
            assertThat(backlog).allMatch(CompletableFuture::isCompletedExceptionally);
        }
    }
}
