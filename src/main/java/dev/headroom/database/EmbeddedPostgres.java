package dev.headroom.database;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** A durable PostgreSQL in the data folder, on loopback, behind a generated password. It restarts if it dies. */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(EmbeddedPostgres.class);
    private static final String USER = "headroom";

    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
    private final FileChannel lock;
    private final PostgresPrograms programs;
    private final Path cluster;
    private final String password;
    private final int port;

    public EmbeddedPostgres(DataFolder folder) throws IOException {
        cluster = folder.resolve("postgres");
        lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new IOException("Another Headroom is using " + cluster.getParent()
                    + ". Stop it, or set HEADROOM_DATA_DIR to another folder.");
        }
        programs = new PostgresPrograms(folder);
        password = folder.secret("postgres-password", () -> UUID.randomUUID().toString());
        if (!Files.isDirectory(cluster)) {
            create(folder);
        }
        String version = Files.readString(cluster.resolve("PG_VERSION")).strip();
        if (!version.equals(PostgresPrograms.VERSION)) {
            throw new IOException(cluster + " holds PostgreSQL " + version + " data, and this Headroom runs PostgreSQL "
                    + PostgresPrograms.VERSION + ".");
        }
        // We hold the lock, so a server that still runs here was orphaned by a Headroom that was killed.
        stopServer();
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        startServer();
        folder.writePrivate(
                "postgres.env",
                "export PGHOST=127.0.0.1 PGPORT=%d PGDATABASE=postgres PGUSER=%s PGPASSWORD=%s\n"
                        .formatted(port, USER, password));
        var unused = watchdog.scheduleWithFixedDelay(this::revive, 1, 1, TimeUnit.SECONDS);
        log.info("Embedded PostgreSQL keeps its data in {}", cluster);
    }

    DatabaseAddress address() {
        return new DatabaseAddress("jdbc:postgresql://127.0.0.1:" + port + "/postgres", USER, password);
    }

    Path folder() {
        return cluster;
    }

    @Override
    public synchronized void close() throws IOException {
        watchdog.shutdown();
        try (lock) {
            stopServer();
        }
    }

    /** Builds the cluster aside, so that a first start that is cut short leaves nothing half made. */
    private void create(DataFolder folder) throws IOException {
        Path draft = folder.resolve("postgres.new");
        FileSystemUtils.deleteRecursively(draft);
        DataFolder.restrict(Files.createDirectory(draft), "rwx------");
        programs.handOver(draft);
        programs.initialize(draft, USER, password);
        Files.writeString(draft.resolve("pg_hba.conf"), "host all all 127.0.0.1/32 scram-sha-256\n");
        Files.writeString(draft.resolve("postgresql.conf"), """
                listen_addresses = '127.0.0.1'
                unix_socket_directories = ''
                shared_buffers = 512MB
                work_mem = 32MB
                max_wal_size = 4GB
                checkpoint_timeout = 15min
                random_page_cost = 1.1
                log_checkpoints = off
                """, StandardOpenOption.APPEND);
        Files.move(draft, cluster, StandardCopyOption.ATOMIC_MOVE);
    }

    private void startServer() throws IOException {
        programs.handOver(cluster);
        // A stale file may name a process id that something else has by now.
        Files.deleteIfExists(cluster.resolve("postmaster.pid"));
        programs.run(
                cluster,
                "pg_ctl",
                "start",
                "--timeout=3600",
                "--log=server.log",
                "-o",
                "-p " + port + " -c fsync=on -c synchronous_commit=on");
    }

    private void stopServer() throws IOException {
        if (serverRuns()) {
            programs.run(cluster, "pg_ctl", "stop", "--mode=fast", "--timeout=600");
        }
    }

    private synchronized void revive() {
        try {
            if (!watchdog.isShutdown() && !serverRuns()) {
                log.warn("Embedded PostgreSQL stopped; starting it again");
                startServer();
            }
        } catch (IOException | RuntimeException e) {
            log.warn("Embedded PostgreSQL did not start: {}", e.getMessage());
        }
    }

    /** Whether the process in the pid file lives, and is a PostgreSQL on the port that the file names. */
    private boolean serverRuns() throws IOException {
        Path file = cluster.resolve("postmaster.pid");
        List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
        if (lines.size() < 4) {
            return false;
        }
        return ProcessHandle.of(Long.parseLong(lines.get(0)))
                .map(ProcessHandle::info)
                .filter(process -> process.command().orElse("").contains("postgres"))
                // Windows shows no arguments.
                .filter(process -> process.arguments()
                        .map(all -> List.of(all).contains(lines.get(3)))
                        .orElse(true))
                .isPresent();
    }
}
