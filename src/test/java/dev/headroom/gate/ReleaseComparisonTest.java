package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.findings.Fleet;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReleaseComparisonTest {
    private static final String COMPARE = "release-comparison?baseline=1.0&candidate=2.0";

    private final Fleet fleet = new Fleet();

    @Test
    void failsWhereEveryClassIsWorseThoughTheTotalImproves() {
        fleet.add(300, 45, batch -> batch.limitMib(192));
        fleet.add(100, 1, batch -> batch.limitMib(512));
        fleet.add(60, 27, batch -> batch.version("2.0").limitMib(192));
        fleet.add(340, 10, batch -> batch.version("2.0").limitMib(512));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.at("/candidate/rate").asDouble())
                .isLessThan(answer.at("/baseline/rate").asDouble());
        assertThat(answer.get("verdict").asString()).isEqualTo("fail");
        assertThat(answer.get("rateRatio").asDouble()).isCloseTo(3, within(0.02));
        assertThat(answer.get("rateRatioLow").asDouble()).isBetween(1.5, 2.5);
        assertThat(answer.get("reason").asString()).contains("3.00 times", "clearly worse on 192M.");
        assertThat(answer.get("groups")
                        .valueStream()
                        .map(group -> group.get("deviceClass").asString() + group.get("worse")))
                .containsExactly("192Mtrue", "512Mfalse");
    }

    @Test
    void youngSessionsDoNotFlatterTheCandidate() {
        long hourAgo = System.currentTimeMillis() - 3_600_000;
        fleet.add(100, 10, batch -> batch);
        fleet.add(50, 20, batch -> batch.version("2.0"));
        fleet.add(5, 0, batch -> batch.startedAt(hourAgo));
        fleet.add(200, 0, batch -> batch.version("2.0").startedAt(hourAgo));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("rateRatio").asDouble()).isCloseTo(4, within(1e-6));
        assertThat(answer.at("/candidate/sessions").asLong()).isEqualTo(50);
        assertThat(answer.at("/candidate/youngSessions").asLong()).isEqualTo(200);
        assertThat(fleet.get(COMPARE + "&settleHours=0")
                        .at("/candidate/sessions")
                        .asLong())
                .isEqualTo(250);
        assertThat(fleet.get(COMPARE + "&settleHours=720").get("reason").asString())
                .contains("250 sessions of version 2.0 are too young");
    }

    @Test
    void aCrashLoopIsOneDeathAndOneSession() {
        fleet.add(100, 5, batch -> batch);
        fleet.add(99, 4, batch -> batch.version("2.0"));
        fleet.add(60, 60, batch -> batch.version("2.0").set("device.installId", "looping"));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("verdict").asString()).isEqualTo("inconclusive");
        assertThat(answer.get("rateRatio").asDouble()).isCloseTo(1, within(1e-6));
        assertThat(answer.at("/candidate/sessions").asLong()).isEqualTo(100);
        assertThat(answer.at("/candidate/repeatOoms").asLong()).isEqualTo(59);
        assertThat(answer.get("moreSessionsNeeded").asLong()).isBetween(5_000L, 15_000L);
    }

    @Test
    void oneInstallThatDiesEveryDayIsOneWitness() {
        for (int day = 0; day < 5; day++) {
            long start = Fleet.START - day * Fleet.DAY;
            fleet.add(20, 0, batch -> batch.startedAt(start));
            fleet.add(2, 0, batch -> batch.version("2.0").startedAt(start));
            fleet.add(2, 2, batch -> batch.version("2.0").startedAt(start).set("device.installId", "unlucky"));
        }

        JsonNode answer = fleet.get(COMPARE + "&from=0");

        assertThat(answer.at("/candidate/oomSessions").asLong()).isEqualTo(5);
        assertThat(answer.get("verdict").asString()).isEqualTo("inconclusive");
    }

    @Test
    void deathsWithoutAnInstallIdEachCount_andNoBaselineDeathLeavesNoRatio() {
        fleet.add(40, 0, batch -> batch);
        fleet.add(40, 12, batch -> batch.version("2.0").set("device.installId", null));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("verdict").asString()).isEqualTo("fail");
        assertThat(answer.has("rateRatio") || answer.has("rateRatioHigh")).isFalse();
        assertThat(answer.get("rateRatioLow").asDouble()).isGreaterThan(2);
        assertThat(answer.get("notes").toString()).contains("without an install id: 12");
    }

    @Test
    void versionsThatShareNoDayAreStillCompared() {
        fleet.add(100, 40, batch -> batch.startedAt(Fleet.START - Fleet.DAY));
        fleet.add(100, 10, batch -> batch.version("2.0"));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("verdict").asString()).isEqualTo("pass");
        assertThat(answer.get("sameDays").asBoolean()).isFalse();
        assertThat(answer.get("notes").toString()).contains("different days are compared");
    }

    @Test
    void showsTheShiftInPeaksAndTheNewLeaks() {
        String old = SimulatedTexts.Bug.CART_SINGLETON.trace(1000);
        fleet.add(5, 0, batch -> batch.snapshotMib(128).leak(old));
        fleet.add(
                5,
                0,
                batch -> batch.version("2.0")
                        .snapshotMib(192)
                        .leak(old)
                        .leak(SimulatedTexts.Bug.FEED_LISTENER.trace(1000)));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("peakShift").asDouble()).isCloseTo(0.25, within(0.002));
        assertThat(answer.at("/groups/0/candidate/sessionPeak/p90").asDouble()).isCloseTo(0.75, within(0.002));
        assertThat(answer.get("newLeaks").findValuesAsString("leakingClass"))
                .containsExactly("com.example.shop.feed.FeedActivity");
        assertThat(answer.get("reason").asString()).startsWith("Neither version has had an OOM");
    }

    @Test
    void aLeakIsNewIfTheBaselineDidNotReportIt_whateverOlderVersionsDid() {
        String older = SimulatedTexts.Bug.CART_SINGLETON.trace(1000);
        String between = SimulatedTexts.Bug.FEED_LISTENER.trace(1000);
        fleet.add(1, 0, batch -> batch.version("0.9").leak(older));
        fleet.add(1, 0, batch -> batch.version("1.5").leak(between));
        fleet.add(1, 0, batch -> batch.version("2.0").leak(older).leak(between));

        assertThat(fleet.get(COMPARE).get("newLeaks").findValuesAsString("firstVersion"))
                .containsExactly("1.5", "0.9");
    }

    @Test
    void anUnknownVersionNeverPasses() {
        fleet.add(3, 1, batch -> batch);

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("verdict").asString()).isEqualTo("inconclusive");
        assertThat(answer.get("reason").asString())
                .isEqualTo("Version 2.0 has no sessions in this window. Most are from 1.0.");
    }

    @Test
    void refusesQuestionsThatMakeNoSense() {
        Map.of(
                        "release-comparison?baseline=1.0",
                        "Name both versions",
                        "release-comparison?baseline=1.0&candidate=",
                        "Name both versions",
                        "release-comparison?baseline=1.0&candidate=1.0",
                        "Name two versions",
                        COMPARE + "&appVersion=1.0",
                        "Leave out appVersion",
                        COMPARE + "&tolerance=20",
                        "tolerance takes a number",
                        COMPARE + "&interval=day",
                        "by device class",
                        "findings?groupBy=process",
                        "by device class")
                .forEach((resource, cause) -> assertThat(
                                fleet.app.api().get(fleet.app.path(resource)).problem(400))
                        .contains(cause));
    }
}
