package dev.headroom.incidents;

import static dev.headroom.incidents.SimulatedHistory.CHECKOUT;
import static dev.headroom.incidents.SimulatedHistory.PLAYER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.query.Dimension;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Simulated histories, posted with their past times and asked about at once. */
class IncidentsTest {
    private final TestServer server = TestServer.shared();
    private final Instant thisHour = Instant.now().truncatedTo(ChronoUnit.HOURS);

    /** The search misses on about one such fleet in ten. {@link IncidentSearchTest} checks how often. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void aFleetIsQuietUntilItsPlantedCauseIsNamed(long seed) {
        var history = new SimulatedHistory(seed, 3, 2500);
        TestApp app = server.newApp();
        // With its end fixed, the search sees the same hours whenever it runs.
        String report = "incidents?to=" + thisHour;
        post(app, history, new Stretch(0, history.hours));
        assertThat(app.get(report).get("incidents")).isEmpty();

        SimulatedHistory.Cause cause = history.plantAnywhere(20, 50, 0, 10).orElseThrow();
        post(app, history, cause.stretch());

        JsonNode found = app.get(report).get("incidents");
        assertThat(found).hasSize(1);
        assertThat(history.isExactly(cause, where(found.get(0))))
                .as("%s for %s", found, cause)
                .isTrue();
    }

    @Test
    void anIncidentLeadsToExactlyItsSessions() {
        TestApp app = StruckApp.shared();
        JsonNode incident = app.get("incidents").at("/incidents/0");

        assertThat(incident.get("where").toString()).isEqualTo("{\"apiLevel\":34,\"manufacturer\":\"<b>Acme & Co\"}");
        assertThat(Instant.parse(incident.get("since").asString())).isEqualTo(StruckApp.since());
        assertThat(incident.get("deaths").asInt()).isEqualTo(StruckApp.DEATHS);
        assertThat(incident.get("expected").asDouble()).isLessThan(2);
        assertThat(incident.get("ongoing").asBoolean()).isTrue();
        assertThat(incident.get("summary").asString())
                .matches(
                        "Since \\d\\d:00 UTC (today|yesterday), <b>Acme & Co on API 34: 30 deaths, where .* expected.");
        JsonNode sessions = app.api().get(incident.get("link").asString()).ok();
        assertThat(sessions.get("total").asInt()).isEqualTo(StruckApp.DEATHS);
        assertThat(sessions.get("sessions").findValuesAsString("id")).allMatch(id -> id.startsWith("struck"));
    }

    @Test
    void itIsTheTopFindingAndHasGauges() {
        TestApp app = StruckApp.shared();
        JsonNode top = app.get("findings").at("/findings/0");

        assertThat(top.get("kind").asString()).isEqualTo("incident");
        assertThat(app.api().get(top.get("link").asString()).ok().get("total")).isEqualTo(top.at("/evidence/deaths"));
        assertThat(app.api().get("/metrics/fleet").body())
                .contains(
                        "headroom_incidents{app=\"%s\"} 1".formatted(app.id()),
                        "headroom_incident_deaths{app=\"%s\",where=\"<b>Acme & Co on API 34\"} 30".formatted(app.id()));
    }

    @Test
    void filtersAndTheWindowNarrowTheSearch() {
        TestApp app = StruckApp.shared();

        assertThat(app.get("incidents?apiLevel=33").get("incidents")).isEmpty();
        assertThat(app.get("incidents?to=" + StruckApp.since()).get("incidents"))
                .isEmpty();
        assertThat(app.get("incidents?from=" + thisHour).get("incidents")).hasSize(1);
        assertThat(app.get("incidents?from=0&apiLevel=34")
                        .at("/incidents/0/link")
                        .asString())
                .contains("apiLevel=34", "manufacturer=");
        assertThat(app.refused("incidents?groupBy=model", 400)).contains("groupBy");
        assertThat(app.refused("incidents?state=cached", 400)).contains("state");
        assertThat(server.newApp().get("incidents").get("incidents")).isEmpty();
    }

    private static Map<Dimension, String> where(JsonNode incident) {
        Map<Dimension, String> where = new HashMap<>();
        incident.get("where")
                .forEachEntry((name, value) -> where.put(Dimension.named(name).orElseThrow(), value.asString()));
        return where;
    }

    /** A session that is posted again only gains its death. */
    private void post(TestApp app, SimulatedHistory history, Stretch stretch) {
        app.storeAll(IntStream.range(0, history.sessions.size())
                .filter(number -> stretch.contains(history.sessions.get(number).hour))
                .mapToObj(number -> batch(history, number))
                .toList());
        server.rollUp();
    }

    private TestBatch batch(SimulatedHistory history, int number) {
        SimulatedHistory.Session session = history.sessions.get(number);
        var batch = new TestBatch("s" + number)
                .startedAt(thisHour.minus(Duration.ofHours(history.hours - session.hour))
                                .toEpochMilli()
                        + number)
                .limitMib(Long.parseLong(session.value(Dimension.DEVICE_CLASS).replace("M", "")))
                .version(session.value(Dimension.APP_VERSION))
                .set("app.build", session.value(Dimension.BUILD))
                .set("app.process", session.value(Dimension.PROCESS))
                .set("device.installId", session.install)
                .set("device.manufacturer", session.value(Dimension.MANUFACTURER))
                .set("device.model", session.value(Dimension.MODEL))
                .set("device.apiLevel", Integer.valueOf(session.value(Dimension.API_LEVEL)))
                .set(
                        "device.ramBytes",
                        Long.parseLong(session.value(Dimension.RAM_TIER).replace("G", "")) * 950 * TestBatch.MIB)
                .set(
                        "session.attributes",
                        Map.of("checkout", session.value(CHECKOUT), "player", session.value(PLAYER)));
        if (!session.died) {
            return batch;
        }
        return number % 2 == 0 ? batch.oom() : batch.killed();
    }
}
