package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * What the SDK costs at its default settings. It runs the real threads, spool and HTTP client against a loopback
 * server, on a clock that jumps from one snapshot to the next. Android's readings are simulated, as noisy numbers of
 * a realistic size; {@code /proc/self/status} is really read.
 */
final class OverheadBenchmark {
    private static final int SNAPSHOTS_PER_HOUR = 360;
    private static final int SNAPSHOTS_PER_BATCH = 30;
    private static final int SNAPSHOTS_PER_SCREEN = 6;
    private static final int WARM_UP_HOURS = 24;
    private static final int HOURS = 24;

    private static final AtomicLong bodyBytes = new AtomicLong();
    private static final AtomicLong headerBytes = new AtomicLong();
    private static final AtomicLong requests = new AtomicLong();

    private OverheadBenchmark() {}

    public static void main(String[] args) throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = server();
        Path folder = Files.createTempDirectory("headroom-overhead");
        SimulatedPhone phone = new SimulatedPhone(folder);
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        Agent agent = new Agent(new HeadroomOptions(url, "k".repeat(48)), phone, new Attributes());
        agent.shown(phone);
        agent.start(null);
        phone.taken.acquire();

        measure("first hour", agent, phone, 1);
        live(agent, phone, WARM_UP_HOURS);
        measure("warm", agent, phone, HOURS);

        agent.stop();
        server.stop(0);
        for (File file : folder.toFile().listFiles()) {
            file.delete();
        }
        folder.toFile().delete();
    }

    private static void measure(String label, Agent agent, SimulatedPhone phone, int hours) throws Exception {
        agent.flush(10_000);
        long[] sampler = cost("headroom-sampler");
        long[] sender = cost("headroom-sender", "headroom-uploader");
        Stream.of(bodyBytes, headerBytes, requests).forEach(counter -> counter.set(0));
        live(agent, phone, hours);
        System.out.println(label);
        long regular = (long) hours * SNAPSHOTS_PER_HOUR;
        print("snapshot", sampler, cost("headroom-sampler"), regular + regular / SNAPSHOTS_PER_SCREEN);
        print("batch", sender, cost("headroom-sender", "headroom-uploader"), requests.get());
        System.out.printf(
                "  an hour: %d requests, %d bytes of bodies, %d of request headers%n",
                requests.get() / hours, bodyBytes.get() / hours, headerBytes.get() / hours);
    }

    private static void live(Agent agent, SimulatedPhone phone, int hours) throws InterruptedException {
        for (int i = 0; i < hours * SNAPSHOTS_PER_HOUR; i++) {
            if (i % SNAPSHOTS_PER_SCREEN == 0) {
                phone.clock.addAndGet(3_000);
                agent.nameScreen("ProductListActivity" + phone.screens++ % 5);
                phone.taken.acquire();
                phone.clock.addAndGet(7_000);
            } else {
                phone.clock.addAndGet(10_000);
            }
            agent.sampling.wake();
            phone.taken.acquire();
            // Five real minutes would let the sender finish.
            if ((i + 1) % SNAPSHOTS_PER_BATCH == 0) {
                agent.flush(10_000);
            }
        }
    }

    private static long[] cost(String... names) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] cost = new long[2];
        for (String name : names) {
            long id = thread(name).getId();
            cost[0] += threads.getThreadCpuTime(id);
            cost[1] += threads.getThreadAllocatedBytes(id);
        }
        return cost;
    }

    private static Thread thread(String name) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static void print(String unit, long[] before, long[] after, long count) {
        System.out.printf(
                "  a %s: %d us of CPU, %d bytes allocated%n",
                unit, (after[0] - before[0]) / count / 1_000, (after[1] - before[1]) / count);
    }

    private static HttpServer server() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            bodyBytes.addAndGet(exchange.getRequestBody().readAllBytes().length);
            headerBytes.addAndGet("POST /api/v1/batches HTTP/1.1\r\n\r\n".length());
            exchange.getRequestHeaders()
                    .forEach((name, values) -> headerBytes.addAndGet((name + ": " + values.get(0) + "\r\n").length()));
            requests.incrementAndGet();
            byte[] answer = "{\"stored\":30}".getBytes(UTF_8);
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        server.start();
        return server;
    }

    private static final class SimulatedPhone extends TestPlatform {
        final Semaphore taken = new Semaphore(0);
        int screens;

        private final Random random = new Random(1);
        private final ProcStatus status = new ProcStatus(ProcStatus.SELF);
        private final Map<String, Long> totals = new HashMap<>();
        private final GcCounters counters = new GcCounters(name -> totals.merge(
                        name, (long) random.nextInt(name.contains("bytes") ? 50_000_000 : 100), Long::sum)
                .toString());

        SimulatedPhone(Path folder) {
            super(folder);
        }

        @Override
        long usedBytes() {
            return 50_000_000L + random.nextInt(100_000_000);
        }

        @Override
        GcCounters gcCounters() {
            return counters;
        }

        @Override
        void addReadings(Line snapshot) {
            snapshot.number("nativeBytes", 80_000_000L + random.nextInt(20_000_000));
            status.addTo(snapshot);
            taken.release();
        }
    }
}
