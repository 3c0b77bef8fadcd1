package dev.headroom.screens;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headroom.screens.SimulatedJourneys.Run;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.testing.Fleet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The simulated journeys are few enough to be read whole, so the seed alone decides what is found in them. */
class ScreensTest {
    private final Fleet fleet = new Fleet();
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theScreenThatKeepsMemoryIsNamed_andTheOneThatDiesPointsToIt(boolean readsOnChange) {
        List<Run> runs = new SimulatedJourneys(50, 0, 10, readsOnChange).addTo(fleet, "1.0", 400, random);

        JsonNode answer = fleet.get("screens");
        JsonNode chat = answer.at("/screens/0");
        assertThat(keepers(answer)).containsExactly("Chat");
        assertThat(chat.get("keptBytesPerVisit").asLong()).isCloseTo(50 * MIB, within(8 * MIB));
        assertThat(answer.at("/samples/0/visitsExact").asBoolean()).isTrue();
        assertThat(chat.get("visits").asLong())
                .isEqualTo(runs.stream().mapToLong(run -> visits(run, "Chat")).sum());
        assertThat(answer.findValuesAsString("screen")).doesNotContain("Launcher");
        assertThat(screen(answer, "Gallery").get("deathsOn").asLong())
                .isEqualTo(runs.stream()
                        .filter(run -> "Gallery".equals(run.diedOn()))
                        .count());
        assertThat(chat.get("deathsAfter").asLong())
                .isEqualTo(runs.stream()
                        .filter(run -> run.diedOn() != null && !run.diedOn().equals("Chat") && visits(run, "Chat") > 0)
                        .count());
        assertThat(screen(answer, "Gallery").get("medianPeakBytes").asLong())
                .isGreaterThan(screen(answer, "Settings").get("medianPeakBytes").asLong());

        List<JsonNode> findings =
                fleet.get("findings").get("findings").valueStream().toList();
        JsonNode victim = findings.stream()
                .filter(finding -> finding.path("subject").asString("").equals("Gallery"))
                .findAny()
                .orElseThrow();
        assertThat(victim.at("/culprit/screen").asString()).isEqualTo("Chat");
        assertThat(findings.subList(0, findings.indexOf(victim)))
                .filteredOn(finding -> finding.get("kind").asString().equals("screen_keeps_memory"))
                .map(finding -> finding.get("link"))
                .containsExactly(victim.at("/culprit/link"));
    }

    @Test
    void versionsAreCompared_andAnEarlyRolloutIsJudgedAlone() {
        new SimulatedJourneys(0, 0, 30, false).addTo(fleet, "1.9", 400, random);
        assertThat(fleet.get("findings").findValuesAsString("kind")).doesNotContain("screen_keeps_memory");
        assertThat(screen(fleet.get("screens"), "Map").get("keeps").asString()).isEqualTo("first_visit");

        new SimulatedJourneys(0, 30, 30, true).addTo(fleet, "1.10", 100, random);

        JsonNode answer = fleet.get("screens?groupBy=appVersion");
        assertThat(answer.get("samples").findValuesAsString("visitsExact")).containsExactly("true", "true");
        assertThat(keepers(answer)).containsExactly("Chat");
        assertThat(answer.at("/screens/0/appVersion").asString()).isEqualTo("1.10");
        assertThat(answer.at("/screens/0/keeps").asString()).isEqualTo("native");
        assertThat(fleet.get("screens?appVersion=1.10").at("/screens/0/keptAnonBytesPerVisit"))
                .isEqualTo(answer.at("/screens/0/keptAnonBytesPerVisit"));
        assertThat(fleet.get("findings").findValuesAsString("kind")).containsOnlyOnce("screen_keeps_memory");
    }

    @Test
    void aLargeGroupIsSampled_andSaysSo() {
        for (int version = 0; version < 11; version++) {
            String name = "1." + version;
            fleet.add(
                    version == 0 ? 600 : version,
                    0,
                    batch -> batch.version(name).event("heapSnapshots", "usedBytes", MIB, "screen", "Feed"));
        }

        JsonNode answer = fleet.get("screens?groupBy=appVersion");
        assertThat(answer.get("groupsLeftOut").asInt()).isOne();
        assertThat(answer.at("/samples/0/sampledSessions").asInt()).isCloseTo(150, withinPercentage(40));
        assertThat(answer.at("/samples/0/visitsExact").asBoolean()).isFalse();
        assertThat(answer.at("/samples/1/visitsExact").asBoolean()).isTrue();
        assertThat(answer.at("/screens/0/visits").asInt()).isEqualTo(600);
        assertThat(fleet.get("screens?groupBy=appVersion")).isEqualTo(answer);
    }

    @Test
    void anEmptyWindowHasNone_andASeriesIsRefused() {
        assertThat(fleet.get("screens").get("screens")).isEmpty();
        assertThat(fleet.get("screens?from=2020-01-01&to=2020-02-01").get("screens"))
                .isEmpty();
        assertThat(fleet.app.refused("screens?interval=day", 400)).contains("interval");
    }

    private static List<String> keepers(JsonNode answer) {
        return answer.get("screens")
                .valueStream()
                .filter(screen ->
                        List.of("heap", "native").contains(screen.get("keeps").asString()))
                .map(screen -> screen.get("screen").asString())
                .toList();
    }

    private static JsonNode screen(JsonNode answer, String name) {
        return answer.get("screens")
                .valueStream()
                .filter(screen -> screen.get("screen").asString().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static long visits(Run run, String screen) {
        long visits = 0;
        String before = null;
        for (HeapSnapshot reading : run.readings()) {
            if (reading.state() == ProcessState.FOREGROUND) {
                visits += reading.screen().equals(screen) && !screen.equals(before) ? 1 : 0;
                before = reading.screen();
            }
        }
        return visits;
    }
}
