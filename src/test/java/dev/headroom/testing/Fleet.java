package dev.headroom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.apps.App;
import dev.headroom.ingest.json.BatchDoor;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** An app of a test's own, with many sessions. Each has its own install, and by default started two days ago. */
public final class Fleet {
    public static final long DAY = 86_400_000;
    public static final long START = (System.currentTimeMillis() / DAY - 2) * DAY + DAY / 2;

    /** The funnel refuses an app that has many more waiting. */
    private static final int MOST_IN_FLIGHT = 500;

    private final TestServer server = TestServer.shared();
    private final List<CompletableFuture<BatchDoor.Receipt>> posted = new ArrayList<>();
    public final TestApp app = server.newApp();
    private final App stored = server.stored(app);

    /** Adds sessions, of which the first {@code deaths} die of a full heap. */
    public void add(int sessions, int deaths, UnaryOperator<TestBatch> shape) {
        for (int i = 0; i < sessions; i++) {
            TestBatch batch =
                    shape.apply(new TestBatch().startedAt(START).set("device.installId", "i" + UUID.randomUUID()));
            add(i < deaths ? batch.oom() : batch);
        }
    }

    /** Straight into the door, so that batches share commits. */
    public void add(TestBatch batch) {
        if (posted.size() >= MOST_IN_FLIGHT) {
            posted.get(posted.size() - MOST_IN_FLIGHT).join();
        }
        posted.add(server.submit(stored, batch));
    }

    /** Waits until all that was added is stored whole, and shows in the reports. */
    public JsonNode get(String resource) {
        posted.forEach(receipt -> assertThat(receipt.join().rejected()).isEmpty());
        server.rollUp();
        return app.get(resource);
    }
}
