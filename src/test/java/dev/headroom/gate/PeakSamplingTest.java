package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.query.SampleShares;
import dev.headroom.testing.Fleet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Releases with too many sessions to read all their peaks. All are simulated. */
class PeakSamplingTest {
    private final Random random = new Random(1);

    @Test
    void aRareClassIsReadWhole_andTiltsNoFigureOfAll() {
        var fleet = new Fleet();
        add(fleet, "1.0", 256, 14_000, 100);
        add(fleet, "1.0", 192, 300, 100);
        add(fleet, "2.0", 256, 300, 100);
        add(fleet, "2.0", 192, 300, 130);

        JsonNode answer = fleet.get("release-comparison?baseline=1.0&candidate=2.0");

        assertThat(answer.get("reason").asString()).contains("heap peak is worse", "on 192M");
        assertThat(answer.at("/groups/0/checks/2/baseline/sessions").asInt()).isEqualTo(300);
        int common = answer.at("/groups/1/checks/2/baseline/sessions").asInt();
        // The server hashes keys, so these are five standard deviations around 70% of each class.
        assertThat(common).isBetween(9_520, 10_060);
        assertThat(answer.at("/checks/2/baseline/sessions").asInt() - common).isBetween(170, 250);
        assertThat(answer.get("notes").toString()).contains("a sample of about 10,000");
    }

    @Test
    void aClassesSampleShowsARiseByAQuarter_andNoneWithoutIt() {
        assertThat(IntStream.range(0, 100).filter(run -> isWorseInOneOfFiveClasses(1.25)))
                .hasSizeGreaterThanOrEqualTo(95);
        assertThat(IntStream.range(0, 100).filter(run -> isWorseInOneOfFiveClasses(1)))
                .isEmpty();
    }

    @Test
    void ofManyRareClassesTheLargestGetExtraSessions() {
        Map<String, Long> sessions =
                IntStream.range(0, 100).boxed().collect(Collectors.toMap(size -> size + "M", size -> 100L * size));

        SampleShares shares = SampleShares.of(sessions, 4950, 1000);

        assertThat(shares.even()).isEqualTo(0.01);
        assertThat(shares.ofRareClasses()).hasSize(12).containsEntry("88M", 1000.0 / 8800);
        assertThat(SampleShares.of(sessions, 495_000, 1000)).isEqualTo(new SampleShares(1, Map.of()));
    }

    /** Over two weeks, with peaks that spread by 40%. The other classes only make the test stricter. */
    private boolean isWorseInOneOfFiveClasses(double factor) {
        var peaks = new PeakSample();
        for (Side side : Side.values()) {
            for (int session = 0; session < PeakReader.PEAKS_A_CLASS; session++) {
                double bytes = 1e8 * Math.exp(0.4 * random.nextGaussian()) * (side == Side.CANDIDATE ? factor : 1);
                peaks.cell(stratum("192M"), session % 14, side).add(session, (long) bytes);
            }
            for (String other : List.of("128M", "256M", "384M", "512M")) {
                peaks.cell(stratum(other), 0, side).add(-1, 1);
            }
        }
        return new Check(CheckName.HEAP_PEAK, new PeakTable(peaks, true), Thresholds.DEFAULT)
                .worseClasses.contains("192M");
    }

    private static Stratum stratum(String deviceClass) {
        return new Stratum(deviceClass, "main", "sdk", "true");
    }

    private void add(Fleet fleet, String version, int limitMib, int sessions, int typicalMib) {
        fleet.add(
                sessions,
                0,
                batch -> batch.version(version).limitMib(limitMib).snapshotMib(typicalMib + random.nextInt(20)));
    }
}
