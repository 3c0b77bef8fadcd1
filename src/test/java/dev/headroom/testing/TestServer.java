package dev.headroom.testing;

import static org.awaitility.Awaitility.await;

import dev.headroom.Headroom;
import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.database.Cutoffs;
import dev.headroom.database.Partitions;
import dev.headroom.grouping.Grouper;
import dev.headroom.ingest.json.BatchDoor;
import dev.headroom.leaks.LeakCaps;
import dev.headroom.recaps.Recapper;
import dev.headroom.rollup.Roller;
import dev.headroom.store.Expiry;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Headroom in the test's own JVM, on a schema of its own. Most tests share one, each with its own app. */
public final class TestServer implements AutoCloseable {
    private static TestServer shared;

    private final TestClock clock;
    private final TestDatabase database;
    private final ConfigurableApplicationContext context;

    /** Settings come as {@code name=value}. */
    public TestServer(TestDatabase database, String... settings) {
        this(database, new TestClock(), settings);
    }

    /** With a clock that may already have been moved. */
    public TestServer(TestDatabase database, TestClock clock, String... settings) {
        this.clock = clock;
        this.database = database;
        Stream<String> standard = Stream.of(
                "server.port=0",
                "server.address=127.0.0.1",
                "headroom.admin-token=" + Api.ADMIN_TOKEN,
                "spring.datasource.url=" + database.url());
        context = new SpringApplicationBuilder(Headroom.class)
                .registerShutdownHook(false)
                .initializers((GenericApplicationContext beans) ->
                        beans.registerBean("testClock", Clock.class, () -> clock, bean -> bean.setPrimary(true)))
                .run(Stream.concat(standard, Stream.of(settings))
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new));
    }

    public static synchronized TestServer shared() {
        if (shared == null) {
            shared = new TestServer(TestDatabase.create());
            TestDatabase.onExit(shared);
        }
        return shared;
    }

    public Api api() {
        return new Api(
                "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"), Api.ADMIN_TOKEN);
    }

    public TestApp newApp() {
        return api().newApp();
    }

    public App stored(TestApp app) {
        return bean(Apps.class).get(app.id());
    }

    /** Straight into the door, without HTTP, a key or a rate limit. */
    public CompletableFuture<BatchDoor.Receipt> submit(App app, TestBatch batch) {
        byte[] json = Api.bytes(batch);
        return bean(BatchDoor.class).store(app, json, json.length, clock.millis());
    }

    /** Brings the reports up to date with all that is stored. */
    public void rollUp() {
        bean(Roller.class).catchUp();
        bean(Grouper.class).awaitAll(Duration.ofMinutes(1));
        Recapper recapper = bean(Recapper.class);
        await().atMost(Duration.ofMinutes(10))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .pollInSameThread()
                .until(() -> !recapper.pass());
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public <T> Collection<T> beans(Class<T> type) {
        return context.getBeansOfType(type).values();
    }

    public JdbcClient jdbc() {
        return bean(JdbcClient.class);
    }

    /** Counts rows. {@code from} is a table, with any joins and conditions. */
    public long count(String from, Object... parameters) {
        return jdbc().sql("select count(*) from " + from)
                .params(parameters)
                .query(Long.class)
                .single();
    }

    public TestDatabase database() {
        return database;
    }

    /** Leave the shared server's alone. */
    public TestClock clock() {
        return clock;
    }

    /** Moves the clock, and lets partitions and sessions expire. */
    public void age(Duration time) {
        leap(time);
        expire();
    }

    /** Moves the clock, and confirms that as an admin would. */
    public void leap(Duration time) {
        clock.advance(time);
        Cutoffs cutoffs = bean(Cutoffs.class);
        // Midnight may come between the two calls.
        for (Cutoffs.Kept held; (held = cutoffs.status().held()) != null; ) {
            cutoffs.confirm(held);
        }
    }

    /** Runs the expiry that is otherwise scheduled. */
    public void expire() {
        Partitions partitions = bean(Partitions.class);
        partitions.attachMissing();
        // A drop gives way to any transaction that lasts a moment.
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).until(partitions::dropExpired);
        bean(Expiry.class).run();
        bean(LeakCaps.class).expire();
    }

    @Override
    public void close() {
        context.close();
    }
}
