package dev.headroom.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.http11.Http11NioProtocol;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void blockedTasksDoNotHoldUpTheRest() throws InterruptedException {
        var started = new CountDownLatch(100);
        try (var workers = new Workers()) {
            workers.customize(new Http11NioProtocol());
            for (int i = 0; i < 100; i++) {
                workers.execute(() -> {
                    started.countDown();
                    await().until(() -> started.getCount() == 0);
                });
            }
            assertThat(started.await(30, TimeUnit.SECONDS)).isTrue();
        }
    }
}
