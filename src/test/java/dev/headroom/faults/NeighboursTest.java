package dev.headroom.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.store.Sessions;
import dev.headroom.testing.Api;
import dev.headroom.testing.RawRequests;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever one app or reader does, a quiet app beside it posts and reads on. */
class NeighboursTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static TestServer server;

    private final Api api = server.api();
    private final TestApp busy = server.newApp();
    private final TestApp quiet = server.newApp();
    private final String sleep = "select pg_sleep(100) -- " + busy.id();

    @RegisterExtension
    private final RawRequests requests = new RawRequests(server.api());

    @BeforeAll
    static void start() {
        server = serverWith();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aFloodWhoseCommitNeverEndsFillsOnlyItsOwnShareOfTheQueue() throws SQLException {
        App flooder = server.stored(busy);
        List<CompletableFuture<?>> answers = new ArrayList<>();
        try (Connection other = DriverManager.getConnection(server.database().url());
                Statement statement = other.createStatement()) {
            statement.execute("select pg_advisory_lock(%d)"
                    .formatted(Sessions.key(flooder, "s").getMostSignificantBits()));
            var batch = new TestBatch("s");
            for (int i = 0; i < 10_001; i++) {
                answers.add(server.submit(flooder, batch));
            }

            assertThat(busy.post(new TestBatch()).problem(503)).contains("overloaded");
            quietAppGoesOn();
        }
        await().atMost(PATIENCE).until(() -> answers.stream().allMatch(CompletableFuture::isDone));
        assertThat(answers)
                .filteredOn(answer -> !answer.isCompletedExceptionally())
                .hasSize(7500);
        busy.store(new TestBatch());
    }

    @Test
    void slowReportsTakeHalfThePlacesAndEndWhenTheirClientsHangUp() throws IOException {
        for (int i = 0; i < 43; i++) {
            ask(busy.path(sql(sleep)), i % 2 == 0 ? "Accept: */*" : "Content-Length: 0");
        }
        await().atMost(PATIENCE).until(() -> sleepers() == 3);
        // Each of these would sleep too, were there room left to wait.
        await().atMost(PATIENCE).until(() -> answersAtOnce(ask(busy.path(sql(sleep))), 429));

        quietAppGoesOn();
        assertThat(api.readiness()).isEqualTo(200);
        String otherReader = api.newReadToken();
        api.send("GET", busy.path("oom-rate"), otherReader, null).ok();
        assertThat(sleepers()).isEqualTo(3);

        requests.hangUp();
        await().atMost(PATIENCE).until(() -> api.get(busy.path("oom-rate")).status() == 200 && sleepers() == 0);
    }

    /** Tomcat counts waiting bytes in another way where a GET declares its empty body, as the JDK's client does. */
    @ParameterizedTest
    @ValueSource(strings = {"Accept: */*", "Content-Length: 0"})
    void aClientThatSendsItsNextRequestEarlyHasNotHungUp(String header) throws Exception {
        Socket socket = ask(busy.path(sql("select pg_sleep(1) -- " + busy.id())), header);
        Thread.sleep(300);
        socket.getOutputStream()
                .write("GET /actuator/health/liveness HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
                        .getBytes(UTF_8));

        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                .containsSubsequence("HTTP/1.1 200", "HTTP/1.1 200");
    }

    @Test
    void aLargeAnswerThatIsNotBeingReadDelaysNoOtherApps() throws IOException {
        Socket slow = ask(busy.path("large"), "Connection: close");
        assertThat(RawRequests.statusOf(slow)).isEqualTo(200);

        assertThat(quiet.get("large").size()).isEqualTo(CostlyReports.LARGE_ANSWER_MIB);

        // Had the other one waited for it, this one would have been cut off before its last chunk.
        byte[] rest = slow.getInputStream().readAllBytes();
        assertThat(rest.length).isGreaterThan(CostlyReports.LARGE_ANSWER_MIB << 20);
        assertThat(new String(rest, rest.length - 9, 9, UTF_8)).isEqualTo("\"]\r\n0\r\n\r\n");
    }

    @Test
    void aReportEndsWhenItsTimeIsUp() {
        try (var impatient = serverWith("headroom.reports.timeout=1s")) {
            assertThat(impatient.api().get(busy.path(sql(sleep))).problem(503)).contains("took too long");
            assertThat(sleepers()).isZero();
            impatient.api().get(busy.path(sql("select 1"))).ok();
        }
    }

    @Test
    void failuresAreToldApartByTheirCause() {
        assertThat(failureOf("select no_such_column", 500)).contains("log");
        assertThat(failureOf("select to_timestamp(1e15)", 400)).contains("out of range");
        assertThat(failureOf("select pg_terminate_backend(pg_backend_pid())", 503))
                .contains("unavailable");
        assertThat(failureOf("do $$ begin raise disk_full; end $$", 503)).contains("out of disk");
        assertThat(failureOf("do $$ begin raise deadlock_detected; end $$", 503))
                .contains("busy");
    }

    @Test
    void aMissingPartitionIsMadeAtOnce() {
        String today = "batches_" + LocalDate.now(ZoneOffset.UTC).format(DateTimeFormatter.BASIC_ISO_DATE);
        server.jdbc().sql("drop table " + today).update();

        quietAppGoesOn();
    }

    private static TestServer serverWith(String... settings) {
        List<String> all = new ArrayList<>(List.of(settings));
        all.add("spring.main.sources=" + CostlyReports.class.getName());
        all.add("headroom.ingest.writers=1");
        return new TestServer(TestDatabase.create(), all.toArray(String[]::new));
    }

    private void quietAppGoesOn() {
        quiet.store(new TestBatch().snapshotMib(100).oom());
        server.rollUp();
        assertThat(quiet.groups("oom-rate").at("/0/oomSessions").asInt()).isOne();
    }

    private String failureOf(String statement, int status) {
        return api.get(busy.path(sql(statement))).problem(status);
    }

    private static String sql(String text) {
        return "sql?text=" + URLEncoder.encode(text, UTF_8);
    }

    private long sleepers() {
        return server.count("pg_stat_activity where state = 'active' and query = ?", sleep);
    }

    private Socket ask(String path) throws IOException {
        return ask(path, "Accept: */*");
    }

    private Socket ask(String path, String header) throws IOException {
        return requests.send("GET %s HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n"
                .formatted(path, Api.ADMIN_TOKEN, header));
    }

    private static boolean answersAtOnce(Socket socket, int status) throws IOException {
        socket.setSoTimeout(500);
        try {
            return RawRequests.statusOf(socket) == status;
        } catch (SocketTimeoutException e) {
            return false;
        }
    }
}
