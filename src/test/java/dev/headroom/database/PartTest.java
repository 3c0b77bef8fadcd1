package dev.headroom.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.http.Refusal;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartTest {
    private final TestServer server = TestServer.shared();
    private final Pools pools = server.bean(Pools.class);
    private final String sleep = "select pg_sleep(100) -- " + UUID.randomUUID();

    @Test
    void aPartRunsBesideItsReportOnAConnectionOfItsOwn() {
        try (Reading unused = pools.beginReading(Pool.REPORTS)) {
            var backend = new CompletableFuture<Integer>();
            Part<Boolean> part = Part.start(() -> backend.complete(backend()));

            await().until(backend::isDone);
            assertThat(backend.join()).isNotEqualTo(backend());
            assertThat(part.result()).isTrue();
        }
    }

    @Test
    void aHelperWithoutAConnectionLeavesThePartToItsReport() {
        try (var unreachable = new HikariDataSource()) {
            unreachable.close();
            var ran = new AtomicBoolean();
            var helpers = new Helpers(Runnable::run, unreachable, new ReceivedBytes(Pool.REPORTS));

            helpers.offer(() -> ran.set(true));
            assertThat(ran).isFalse();

            helpers.workUntil(ran::get);
            assertThat(ran).isTrue();
        }
    }

    @Test
    void partsOfPartsKeepTheirOrderAndAFailureItsKind() {
        List<Integer> numbers = IntStream.range(0, 10).boxed().toList();
        try (Reading unused = pools.beginReading(Pool.REPORTS)) {
            assertThat(Part.forEach(numbers, tens -> Part.forEach(numbers, ones -> number("select " + tens + ones))))
                    .flatMap(some -> some)
                    .isEqualTo(IntStream.range(0, 100).boxed().toList());
            Part<Object> refused = Part.start(() -> {
                throw Refusal.badRequest("No.");
            });
            assertThatThrownBy(refused::result).isInstanceOf(Refusal.class);
        }
    }

    @Test
    void aReportDoesItsOwnPartsWhileAnothersHoldAllHelpersAndThoseEndWithTheirReport() {
        try (Reading unused = pools.beginReading(Pool.REPORTS)) {
            for (int i = 0; i < Pool.HELPERS.size(); i++) {
                var ignored = Part.start(() -> number(sleep));
            }
            await().until(() -> sleepers() == Pool.HELPERS.size());

            List<Integer> backends = CompletableFuture.supplyAsync(() -> {
                        try (Reading other = pools.beginReading(Pool.REPORTS)) {
                            return Part.forEach(List.of(1, 2, 3), item -> backend());
                        }
                    })
                    .join();

            assertThat(backends).hasSize(3).containsOnly(backends.get(0));
        }
        assertThat(sleepers()).isZero();
    }

    @Test
    void cancellingAReportCancelsItsParts() {
        try (Reading reading = pools.beginReading(Pool.REPORTS)) {
            Part<Integer> part = Part.start(() -> number(sleep));
            await().until(() -> sleepers() == 1);

            reading.cancel();

            assertThatThrownBy(part::result).matches(DatabaseFailure.CANCELLED::caused);
        }
    }

    private int backend() {
        return number("select pg_backend_pid()");
    }

    private int number(String select) {
        return server.jdbc().sql(select).query(Integer.class).single();
    }

    private long sleepers() {
        return server.count("pg_stat_activity where state = 'active' and query = ?", sleep);
    }
}
