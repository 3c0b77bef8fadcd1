package dev.headroom.benchmark;

import baseline.JpaBaseline;
import dev.headroom.database.DataFolder;
import dev.headroom.database.EmbeddedPostgres;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Programs;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.springframework.mock.env.MockEnvironment;

/** The plain way to build this service: Spring MVC, and one JPA entity an event, on the same embedded PostgreSQL. */
final class JpaTarget extends BatchTarget {
    private final EmbeddedPostgres database;
    private final PeerProcess server;

    JpaTarget(Path folder) throws IOException {
        database = new EmbeddedPostgres(
                new DataFolder(new MockEnvironment().withProperty("headroom.data-dir", folder.toString())));
        int port = Programs.freePort();
        List<String> command = new ArrayList<>(List.of(JarServer.JAVA));
        command.addAll(JarServer.IMAGE_OPTIONS);
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                JpaBaseline.class.getName(),
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--spring.datasource.url=" + TestDatabase.embeddedUrl(folder) + "&reWriteBatchedInserts=true",
                "--spring.datasource.hikari.maximum-pool-size=16",
                "--management.endpoint.health.group.readiness.include=readinessState",
                "--spring.flyway.enabled=false",
                "--spring.jpa.hibernate.ddl-auto=create",
                "--spring.jpa.properties.hibernate.jdbc.batch_size=100"));
        server = new PeerProcess(folder, port, "/actuator/health", command.toArray(String[]::new));
    }

    @Override
    public String name() {
        return "JPA, a row an event";
    }

    @Override
    public String url() {
        return server.api.url();
    }

    @Override
    public OptionalLong visibleEvents() {
        return OptionalLong.empty();
    }

    @Override
    public void close() throws IOException {
        server.close();
        database.close();
    }
}
