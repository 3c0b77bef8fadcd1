package dev.headroom.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Relays to PostgreSQL, and while armed cuts connections: some just after a commit, so that its answer is lost, and
 * some anywhere.
 */
final class CuttingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Random random = new Random(1);
    private final URI database;
    private volatile boolean armed;
    private volatile boolean failing;

    CuttingProxy(String jdbcUrl) throws IOException {
        database = URI.create(jdbcUrl.substring("jdbc:".length()));
        threads.execute(this::accept);
    }

    /** In the clear, so that the proxy can see commits. */
    String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + listener.getLocalPort() + database.getRawPath() + "?"
                + database.getRawQuery() + "&sslmode=disable";
    }

    void arm(boolean on) {
        armed = on;
    }

    /** From the next commit on, the database is gone for good. */
    void failAtNextCommit() {
        failing = true;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                var server = new Socket(database.getHost(), database.getPort() < 0 ? 5432 : database.getPort());
                threads.execute(() -> relay(client, server));
                threads.execute(() -> relay(server, client));
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private void relay(Socket from, Socket to) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                boolean commit = new String(buffer, 0, count, StandardCharsets.ISO_8859_1).contains("COMMIT\0");
                if (failing && commit) {
                    listener.close();
                }
                if (listener.isClosed()) {
                    return;
                }
                if (armed && random.nextInt(commit ? 5 : 200) == 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException e) {
            // The other direction was cut.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
