package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;

/**
 * Random lives of a process, under an agent without its threads. In place of collections, the runtime's counters here
 * count the milliseconds spent out of the foreground and those spent frozen, so each reading shows what it has mixed
 * in.
 */
class RunningTimeTest {
    /** A frozen process is cached too. It runs again when its phase is over. */
    record Phase(ProcessState state, boolean frozen, int millis) {}

    private TestPlatform platform;
    private Agent agent;
    private long due;
    private long outOfSightMillis;
    private long frozenMillis;

    @Provide
    Arbitrary<List<Phase>> lives() {
        return Combinators.combine(
                        Arbitraries.of(ProcessState.class),
                        Arbitraries.of(true, false),
                        Arbitraries.integers().between(1, 200_000))
                .as((state, frozen, millis) -> new Phase(state, frozen && state == ProcessState.CACHED, millis))
                .list()
                .ofMaxSize(12);
    }

    @Property(tries = 200, seed = "1")
    void theForegroundIsCountedExactlyAndNoReadingSpansALongFreeze(@ForAll("lives") List<Phase> life)
            throws IOException {
        Path folder = Files.createTempDirectory(Path.of("target"), "spool");
        launch(folder);
        for (Phase phase : life) {
            live(phase);
        }
        live(new Phase(ProcessState.CACHED, false, 1));
        agent.journal.close();

        long counted = 0;
        for (JsonNode snapshot : takeSnapshots(folder)) {
            JsonNode activity = snapshot.path("gcActivity");
            assertThat(activity.path("timeMillis").asLong(0)).as("frozen").isLessThanOrEqualTo(12_000);
            if (snapshot.get("state").asString().equals("foreground")) {
                assertThat(activity.path("count").asLong(0)).as("out of sight").isZero();
                counted += activity.path("elapsedMillis").asLong(0);
            }
        }
        assertThat(counted)
                .isEqualTo(life.stream()
                        .filter(phase -> phase.state() == ProcessState.FOREGROUND)
                        .mapToLong(Phase::millis)
                        .sum());
    }

    private void launch(Path folder) {
        platform = new TestPlatform(folder) {
            @Override
            GcCounters gcCounters() {
                return new GcCounters(name -> Long.toString(name.endsWith("count") ? outOfSightMillis : frozenMillis));
            }
        };
        agent = new Agent(new HeadroomOptions("http://127.0.0.1", "unused"), platform, new Attributes());
        due = 0;
    }

    /** Only a change of visibility wakes the agent. Of any other change it learns when its timer is due. */
    private void live(Phase phase) throws IOException {
        platform.state = phase.state();
        boolean shown = phase.state() == ProcessState.FOREGROUND;
        if (shown != agent.session.visibility.isShown()) {
            if (shown) {
                agent.shown(this);
            } else {
                agent.hidden(this, false);
            }
            due = platform.clock.get() + agent.step();
        }
        for (long end = platform.clock.get() + phase.millis(); platform.clock.get() < end; ) {
            if (!phase.frozen() && due <= platform.clock.get()) {
                due = platform.clock.get() + agent.step();
            }
            long millis = (phase.frozen() ? end : Math.min(due, end)) - platform.clock.get();
            platform.clock.addAndGet(millis);
            outOfSightMillis += shown ? 0 : millis;
            frozenMillis += phase.frozen() ? millis : 0;
        }
    }

    /** Deletes the folder too. */
    private static List<JsonNode> takeSnapshots(Path folder) throws IOException {
        List<JsonNode> snapshots = new ArrayList<>();
        for (File file : folder.toFile().listFiles()) {
            Files.readAllLines(file.toPath()).stream()
                    .filter(line -> line.charAt(0) == Line.SNAPSHOT)
                    .forEach(line -> snapshots.add(LoopbackServer.JSON.readTree(line.substring(1))));
            Files.delete(file.toPath());
        }
        Files.delete(folder);
        return snapshots;
    }
}
