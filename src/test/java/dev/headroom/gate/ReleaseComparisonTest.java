package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.testing.Fleet;
import dev.headroom.testing.TestBatch;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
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
        assertThat(answer.get("rateRatioLow").asDouble()).isBetween(1.1, 2.0);
        assertThat(answer.get("reason").asString()).contains("3.00 times", "clearly worse on 192M.");
        assertThat(answer.get("groups")
                        .valueStream()
                        .map(group -> group.get("deviceClass").asString() + group.get("worse")))
                .containsExactly("192Mtrue", "512Mfalse");
        assertThat(answer.get("notes").toString()).contains("The device mix differs", "75%", "15%");
        assertThat(answer.get("baselineRateOnCandidateMix").asDouble()).isCloseTo(0.031, within(1e-9));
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
        assertThat(answer.get("rateRatioLow").asDouble()).isGreaterThan(1.5);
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
        assertThat(answer.get("reason").asString())
                .contains("none of its 5 sessions died", "heap peak looks over 20% worse");
    }

    @Test
    void aLeakIsNewIfTheBaselineDidNotReportIt_thoughAnOlderVersionDid() {
        String older = SimulatedTexts.Bug.CART_SINGLETON.trace(1000);
        fleet.add(1, 0, batch -> batch.version("0.9").leak(older));
        fleet.add(1, 0, batch -> batch);
        fleet.add(1, 0, batch -> batch.version("2.0").leak(older));

        assertThat(fleet.get(COMPARE).get("newLeaks").findValuesAsString("firstVersion"))
                .containsExactly("0.9");
    }

    /** A device that names no API level is not known to report kills until it does. */
    @ParameterizedTest
    @NullSource
    @ValueSource(ints = 34)
    void sixTimesTheKillsFail(Integer apiLevel) {
        fleet.add(97, 0, batch -> batch.set("device.apiLevel", apiLevel));
        fleet.add(3, 0, batch -> batch.killed().set("device.apiLevel", apiLevel));
        fleet.add(82, 0, batch -> batch.version("2.0").set("device.apiLevel", apiLevel));
        fleet.add(18, 0, batch -> batch.killed().version("2.0").set("device.apiLevel", apiLevel));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(verdicts(answer))
                .isEqualTo("fail: oom inconclusive, kills fail, heapPeak inconclusive, anonPeak inconclusive");
        assertThat(answer.at("/checks/1/ratio").asDouble()).isEqualTo(6);
    }

    @Test
    void aThirdMoreAnonymousMemoryFails_andDebugBuildsAreLeftOut() {
        var random = new Random(1);
        fleet.add(150, 0, batch -> peaking(batch, random, 1, 1));
        fleet.add(150, 0, batch -> peaking(batch, random, 1, 1.35).version("2.0"));
        fleet.add(30, 30, batch -> batch.version("2.0").set("app.environment", "debug"));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(verdicts(answer))
                .isEqualTo("fail: oom inconclusive, kills inconclusive, heapPeak pass, anonPeak fail");
        assertThat(answer.at("/checks/3/ratio").asDouble()).isCloseTo(1.35, within(0.04));
        assertThat(answer.get("debugSessionsLeftOut").asLong()).isEqualTo(30);
    }

    @Test
    void junkVersionsHideNoRelease() {
        fleet.add(100, 2, batch -> batch);
        fleet.add(200, 0, batch -> batch.version("junk-" + UUID.randomUUID()));
        fleet.get("oom-rate");
        fleet.add(100, 20, batch -> batch.version("2.0"));

        JsonNode answer = fleet.get(COMPARE);

        assertThat(answer.get("verdict").asString()).isEqualTo("fail");
        assertThat(answer.get("rateRatio").asDouble()).isEqualTo(10);
        assertThat(fleet.get("releases").get("candidate").asString()).isEqualTo("2.0");
    }

    @Test
    void erasingTheInstallsThatDiedLeavesAReleaseFailed() {
        var installs = new AtomicInteger();
        fleet.add(100, 2, batch -> release(batch, 1));
        fleet.add(80, 0, batch -> release(batch, 2));
        fleet.add(20, 20, batch -> release(batch, 2).set("device.installId", "died" + installs.getAndIncrement()));

        List<JsonNode> answers = unchangedByErasing(
                IntStream.range(0, 20).mapToObj(i -> "died" + i).toList());

        assertThat(answers).map(answer -> answer.get("verdict").asString()).containsOnly("fail");
    }

    @Test
    void erasingACrashLoopFailsNoRelease() {
        var random = new Random(1);
        for (int day = 0; day < 3; day++) {
            long start = Fleet.START - day * Fleet.DAY;
            fleet.add(50, 0, batch -> peaking(release(batch, 1).startedAt(start), random, 1, 1));
            fleet.add(50, 0, batch -> peaking(release(batch, 2).startedAt(start), random, 1, 1));
            fleet.add(
                    40,
                    40,
                    batch -> peaking(release(batch, 2).startedAt(start), random, 2, 2)
                            .set("device.installId", "looping"));
        }

        List<JsonNode> answers = unchangedByErasing(List.of("looping"));

        assertThat(answers).map(answer -> answer.get("verdict").asString()).containsOnly("inconclusive");
        assertThat(answers)
                .map(answer -> answer.at("/candidate/repeatOoms").asInt())
                .containsOnly(117);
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
                        COMPARE + "&by=model",
                        "by takes appVersion, build or attribute.KEY",
                        COMPARE + "&by=build&build=7",
                        "Leave out build",
                        COMPARE + "&tolerance=20",
                        "tolerance takes a number",
                        COMPARE + "&interval=day",
                        "by device class",
                        "findings?groupBy=process",
                        "by device class")
                .forEach((resource, cause) ->
                        assertThat(fleet.app.refused(resource, 400)).contains(cause));
    }

    /** The answers by version, by build and by an experiment's arm. */
    private List<JsonNode> unchangedByErasing(List<String> installs) {
        String window = "&from=" + (Fleet.START - 3 * Fleet.DAY) + "&to=" + (Fleet.START + Fleet.DAY);
        List<String> questions = List.of(
                COMPARE + window,
                "release-comparison?by=build&baseline=100&candidate=200" + window,
                "release-comparison?by=attribute.checkout&baseline=arm1&candidate=arm2" + window);
        List<JsonNode> before = questions.stream().map(fleet::get).toList();
        for (String install : installs) {
            JsonNode erased = fleet.app.delete("installs/" + install);
            assertThat(erased.get("sessions").asInt()).isPositive();
        }
        assertThat(questions.stream().map(fleet::get)).isEqualTo(before);
        return before;
    }

    private static TestBatch release(TestBatch batch, int number) {
        return batch.version(number + ".0")
                .set("app.build", number + "00")
                .set("session.attributes", Map.of("checkout", "arm" + number));
    }

    private static TestBatch peaking(TestBatch batch, Random random, double heap, double anon) {
        return batch.event(
                "heapSnapshots",
                "usedBytes",
                (long) (heap * random.nextDouble(80, 120) * TestBatch.MIB),
                "anonBytes",
                (long) (anon * random.nextDouble(240, 360) * TestBatch.MIB));
    }

    private static String verdicts(JsonNode answer) {
        return answer.get("checks")
                .valueStream()
                .map(check -> check.get("name").asString() + " "
                        + check.get("verdict").asString())
                .collect(Collectors.joining(", ", answer.get("verdict").asString() + ": ", ""));
    }
}
