package dev.headroom.benchmark;

import dev.headroom.testing.JarServer;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The real jar on its embedded database, with default settings, and the image's heap and collector. */
final class HeadroomTarget extends BatchTarget {
    final JarServer server;
    final TestApp app;
    private final Path folder;

    HeadroomTarget(Path folder) throws IOException {
        this(folder, Map.of());
    }

    HeadroomTarget(Path folder, Map<String, String> environment) throws IOException {
        this.folder = folder;
        server = new JarServer(folder, environment, JarServer.IMAGE_OPTIONS);
        app = server.api().newApp();
    }

    @Override
    public String name() {
        return "Headroom";
    }

    @Override
    public String url() {
        return app.api().url();
    }

    @Override
    public String authorization() {
        return "Bearer " + app.key();
    }

    @Override
    public OptionalLong visibleEvents() {
        return OptionalLong.of(
                app.groups("heap-utilization?groupBy=").at("/0/snapshots").asLong(0)
                        + app.groups("gc?groupBy=").at("/0/collections").asLong(0));
    }

    TestDatabase database() throws IOException {
        return new TestDatabase(TestDatabase.embeddedUrl(folder.resolve("data")), "public");
    }

    /** Of all tables and indexes, after the routine vacuum that would follow in time. */
    long storedBytes() throws IOException {
        JdbcClient jdbc = database().jdbc();
        jdbc.sql("vacuum analyze").update();
        return jdbc.sql("select sum(pg_total_relation_size(relid)) from pg_stat_user_tables")
                .query(Long.class)
                .single();
    }

    @Override
    public void close() {
        server.close();
    }
}
