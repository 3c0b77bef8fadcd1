package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Fleet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReleasesTest {
    private final Fleet fleet = new Fleet();

    /** Each release is a name, its sessions, and how many days before the others it ran. */
    @ParameterizedTest
    @CsvSource({
        "1.9.0:25:0 2.0.0-rc1:25:0 2.0.0:25:0, 1.9.0, 2.0.0",
        "0.9.0:25:0 1.0.0:25:0 1.1.0-debug:1:3, 0.9.0, 1.0.0",
        "1.0.0:25:0 1.1.0-debug:1:3, , 1.0.0",
        "1.9:25:0 1.10:25:0 99:1:0, 1.9, 1.10",
        "1.9.0:25:0 2.0.0-rc1:25:0, 1.9.0, 2.0.0-rc1",
        "1.0:40:0 1.0.1:5:0 1.1:5:0, 1.0, 1.1",
        "1.0:10:0 1.1:10:0 2.0:10:3, 1.0, 1.1",
        "f3a9c21:10:1 a1b2c3d:10:0, f3a9c21, a1b2c3d"
    })
    void thePairIsTheReleaseRollingOutAndTheOneThatItReplaces(String releases, String baseline, String candidate) {
        add(releases);

        JsonNode answer = fleet.get("releases");

        assertThat(answer.path("baseline").asString(null)).isEqualTo(baseline);
        assertThat(answer.path("candidate").asString(null)).isEqualTo(candidate);
    }

    @Test
    void allAnswersListVersionsInOneOrder() {
        add("2.0.0+45:1:0 2.0.0:1:0 2.0.0-rc10:1:0 2.0.0-rc2:1:0 1.10:1:0 1.9:1:0");
        String[] oldestFirst = {"1.9", "1.10", "2.0.0-rc2", "2.0.0-rc10", "2.0.0", "2.0.0+45"};

        assertThat(fleet.get("oom-rate?groupBy=deviceClass,appVersion").findValuesAsString("appVersion"))
                .containsExactly(oldestFirst);
        JsonNode answer = fleet.get("releases?candidate=2.0.0");
        assertThat(answer.findValuesAsString("version"))
                .containsExactly("2.0.0+45", "2.0.0", "2.0.0-rc10", "2.0.0-rc2", "1.10", "1.9");
        assertThat(answer.get("baseline").asString()).isEqualTo("1.10");
    }

    private void add(String releases) {
        for (String release : releases.split(" ", -1)) {
            String[] parts = release.split(":", -1);
            long start = Fleet.START - Integer.parseInt(parts[2]) * Fleet.DAY;
            fleet.add(
                    Integer.parseInt(parts[1]),
                    0,
                    batch -> batch.version(parts[0]).startedAt(start));
        }
    }
}
