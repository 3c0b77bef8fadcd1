package dev.headroom.database;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.File;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The room that the database takes and, where it is the embedded one, the room that is left. */
@Component
class DiskMeters {
    private final JdbcClient jdbc;

    /** PostgreSQL looks at every file for this, so a scrape gets the last figure. */
    private volatile double databaseBytes = Double.NaN;

    DiskMeters(JdbcClient jdbc, Optional<EmbeddedPostgres> embedded, MeterRegistry meters) {
        this.jdbc = jdbc;
        Gauge.builder("headroom.database.size", () -> databaseBytes)
                .baseUnit("bytes")
                .description("The database's tables and indexes on disk")
                .register(meters);
        embedded.ifPresent(server -> {
            File folder = server.folder().toFile();
            Gauge.builder("headroom.database.disk.free", folder::getUsableSpace)
                    .baseUnit("bytes")
                    .description("What is left of the embedded database's disk")
                    .register(meters);
            Gauge.builder("headroom.database.disk.capacity", folder::getTotalSpace)
                    .baseUnit("bytes")
                    .description("The size of the embedded database's disk")
                    .register(meters);
        });
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
    void measure() {
        databaseBytes = jdbc.sql("select pg_database_size(current_database())")
                .query(Long.class)
                .single();
    }
}
