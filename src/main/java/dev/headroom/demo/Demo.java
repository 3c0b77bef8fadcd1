package dev.headroom.demo;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.apps.Credentials;
import dev.headroom.database.DataFolder;
import dev.headroom.demo.SimulatedFleet.SentGraph;
import dev.headroom.dumps.DumpDoor;
import dev.headroom.ingest.json.BatchDoor;
import dev.headroom.rollup.Roller;
import dev.headroom.store.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The demo profile: posts two weeks of a simulated fleet through the batch door, and keeps it going. */
@Component
@Profile("demo")
class Demo {
    private static final String APP = "simulated.shop";
    private static final int IN_FLIGHT = 500;

    private final Apps apps;
    private final Credentials credentials;
    private final BatchDoor door;
    private final Roller roller;
    private final Sessions sessions;
    private final Environment settings;
    private final DataFolder folder;
    private final Clock clock;
    private final DumpDoor dumps;
    private volatile @Nullable App app;

    Demo(
            Apps apps,
            Credentials credentials,
            BatchDoor door,
            Roller roller,
            Sessions sessions,
            Environment settings,
            DataFolder folder,
            Clock clock,
            DumpDoor dumps) {
        this.apps = apps;
        this.credentials = credentials;
        this.door = door;
        this.roller = roller;
        this.sessions = sessions;
        this.settings = settings;
        this.folder = folder;
        this.clock = clock;
        this.dumps = dumps;
    }

    @EventListener(ApplicationReadyEvent.class)
    void start() throws IOException {
        App simulated = apps.find(APP).orElseGet(() -> apps.create(APP));
        System.out.println("Loading two weeks of a simulated fleet...");
        var fleet = new SimulatedFleet(apps.createdAt(simulated));
        List<SentGraph> graphs = postUntilNow(simulated, fleet);
        roller.catchUp();
        System.out.println(welcome(simulated));
        // Last, since their analyses would compete with the start. The service ignores those that it has already.
        upload(simulated, fleet.healthyGraphs());
        upload(simulated, graphs);
        app = simulated;
    }

    @Scheduled(fixedDelay = 10_000)
    void trickle() {
        App simulated = app;
        if (simulated != null) {
            upload(simulated, postUntilNow(simulated, new SimulatedFleet(apps.createdAt(simulated))));
        }
    }

    /**
     * Goes on from the last simulated session, so a restart fills the gap and repeats nothing. Returns their graphs.
     */
    private List<SentGraph> postUntilNow(App simulated, SimulatedFleet fleet) {
        Instant now = clock.instant();
        long last = sessions.lastHeardOf(simulated, SimulatedFleet.ID_PREFIX).orElse(0L);
        List<SentGraph> graphs = new ArrayList<>();
        Deque<CompletableFuture<?>> posted = new ArrayDeque<>();
        long first = Math.max(last, now.minus(SimulatedFleet.HISTORY).toEpochMilli()) / SimulatedFleet.SLOT_MILLIS + 1;
        for (long slot = first; slot * SimulatedFleet.SLOT_MILLIS <= now.toEpochMilli(); slot++) {
            SimulatedFleet.Sent sent = fleet.session(slot);
            sent.graph().ifPresent(graphs::add);
            byte[] json = sent.batch();
            posted.add(door.store(simulated, json, json.length, slot * SimulatedFleet.SLOT_MILLIS));
            if (posted.size() > IN_FLIGHT) {
                posted.remove().join();
            }
        }
        posted.forEach(CompletableFuture::join);
        return graphs;
    }

    private void upload(App simulated, List<SentGraph> graphs) {
        graphs.forEach(
                graph -> dumps.store(simulated, graph.source(), graph.heap().graph(graph.device()), graph.at()));
    }

    private String welcome(App simulated) throws IOException {
        String url = "http://localhost:" + settings.getProperty("local.server.port");
        // The demo's own admin token opens nothing real. One that the operator set might, so it is never printed.
        boolean ownToken = settings.getProperty("headroom.admin-token", "").isBlank();
        String token = ownToken
                ? Files.readString(folder.resolve("admin-token")).strip()
                : requireNonNull(credentials.create(null, "demo").secret());
        String key = requireNonNull(credentials.create(simulated, "demo").secret());
        long now = clock.millis();
        return """

                The demo is ready. Its fleet is simulated, and so are the heap graphs that it analyses over the next minute.
                Small phones die more often in release %6$s than in %7$s. The OOMs page names the cause, and %8$s fixes it.

                Look:
                  %1$s/#token=%3$s

                Ask for the OOM rate of each device class:
                  curl -H 'Authorization: Bearer %3$s' '%1$s/api/v1/apps/%2$s/oom-rate'

                Post a session that dies, on a new class of device, then ask again:
                  curl -H 'Authorization: Bearer %4$s' -H 'Content-Type: application/json' %1$s/api/v1/batches -d '{"batchId": "1", "app": {"version": "%6$s"}, "session": {"id": "mine-%5$s", "startedAt": %5$s, "growthLimitBytes": 134217728}, "ooms": [{"at": %5$s, "message": "Java heap space"}]}'

                For the README's examples:
                  export URL=%1$s APP=%2$s TOKEN=%3$s KEY=%4$s
                """.formatted(
                url, APP, token, key, now, SimulatedFleet.REGRESSED, SimulatedFleet.BASELINE, SimulatedFleet.FIXED);
    }
}
