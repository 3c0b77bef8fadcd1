package dev.headroom.benchmark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Relays to PostgreSQL, and holds back what is sent to it, so that each round trip takes that much longer. */
final class DelayingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final URI database;
    private volatile Duration delay = Duration.ZERO;

    DelayingProxy(String jdbcUrl) throws IOException {
        database = URI.create(jdbcUrl.substring("jdbc:".length()));
        threads.execute(this::accept);
    }

    String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + listener.getLocalPort() + database.getRawPath() + "?"
                + database.getRawQuery();
    }

    void delayBy(Duration roundTrip) {
        delay = roundTrip;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                var server = new Socket(database.getHost(), database.getPort());
                threads.execute(() -> relay(client, server, true));
                threads.execute(() -> relay(server, client, false));
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private void relay(Socket from, Socket to, boolean delayed) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                LockSupport.parkNanos(delayed ? delay.toNanos() : 0);
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException e) {
            // The other direction has ended.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
