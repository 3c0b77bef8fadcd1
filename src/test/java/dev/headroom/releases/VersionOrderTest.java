package dev.headroom.releases;

import static dev.headroom.releases.VersionOrder.OLDEST_FIRST;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class VersionOrderTest {
    private static final String[] IN_ORDER = {
        "9f3c2e1",
        "nightly",
        "unknown",
        "0",
        "0.9",
        "1.1.0-debug",
        "1.1.0",
        "1.9.0",
        "2.0.0-SNAPSHOT",
        "2.0.0-alpha",
        "2.0.0-alpha.1",
        "v2.0-beta",
        "2.0.0-beta.2",
        "2.0.0-beta.11",
        "2.0.0-rc1",
        "2.0.0-rc1+7",
        "2.0.0.RC2",
        "2.0.0rc10",
        "2.0.0",
        "2.0.0+45",
        "2.0.0+100",
        "2.0.0-hotfix",
        "2.0.0.1",
        "8.4.1",
        "8.4.1 (999)",
        "8.4.1 (1234)",
        "8.4.2",
        "8.9",
        "8.10",
        "2027.01.04",
        "1234567",
        "99999999999999999999999"
    };

    @Test
    void eachNameComesBeforeAllLaterOnes() {
        for (int i = 0; i < IN_ORDER.length; i++) {
            for (int j = i + 1; j < IN_ORDER.length; j++) {
                assertThat(IN_ORDER[i]).usingComparator(OLDEST_FIRST).isLessThan(IN_ORDER[j]);
            }
        }
    }

    @Test
    void stagesAndNumbersAreRecognised() {
        assertThat(List.of("1.1.0-debug", "2.0.0-rc1", "3.0 Beta 2", "1.0-google-debug"))
                .allMatch(VersionOrder::isPreRelease);
        assertThat(List.of("2.0.0", "2.0.0+45", "8.4.1 (1234)", "8.4.1-google", "unknown"))
                .noneMatch(VersionOrder::isPreRelease);
        assertThat(List.of("unknown", "9f3c2e1", "")).noneMatch(VersionOrder::isNumbered);
        assertThat(VersionOrder.compareIgnoringSpelling("v2.0", "2.0.0")).isZero();
    }

    @Property(seed = "1", tries = 200)
    void theOrderIsTotal(@ForAll("names") List<String> names) {
        List<String> sorted = new ArrayList<>(names);
        sorted.sort(OLDEST_FIRST);
        for (int i = 0; i < sorted.size(); i++) {
            for (int j = i + 1; j < sorted.size(); j++) {
                assertThat(OLDEST_FIRST.compare(sorted.get(i), sorted.get(j))).isNegative();
                assertThat(OLDEST_FIRST.compare(sorted.get(j), sorted.get(i))).isPositive();
            }
        }
    }

    @Property(seed = "2", tries = 300)
    void theNumberDecidesWhateverFollows(
            @ForAll @Size(3) List<@IntRange(max = 120) Integer> a,
            @ForAll @Size(3) List<@IntRange(max = 120) Integer> b,
            @ForAll("suffixes") String afterA,
            @ForAll("suffixes") String afterB) {
        int byNumber = Arrays.compare(a.toArray(Integer[]::new), b.toArray(Integer[]::new));
        int byName = OLDEST_FIRST.compare(
                "%d.%d.%d".formatted(a.toArray()) + afterA, "%d.%d.%d".formatted(b.toArray()) + afterB);
        assertThat(byNumber == 0 || Integer.signum(byName) == Integer.signum(byNumber))
                .isTrue();
    }

    @Provide
    Arbitrary<String> suffixes() {
        return Arbitraries.of("", "-rc1", "-debug", "+45", " (1234)", "-google");
    }

    @Provide
    Arbitrary<List<String>> names() {
        return Arbitraries.of(
                        "0", "1", "10", "01", ".", ".", "-", "+", " (", "v", "rc", "RC", "debug", "f", "é", "٣", "\n")
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join("", parts))
                .list()
                .uniqueElements()
                .ofMaxSize(20);
    }
}
