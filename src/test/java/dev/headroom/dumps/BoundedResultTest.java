package dev.headroom.dumps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedResultTest {
    private static final String TRACE = SimulatedTexts.Bug.CART_SINGLETON.trace(1000);

    @Test
    void keepsTheBiggestLeaksAndSaysSo() throws UnfitDump {
        DumpAnalysis many = BoundedResult.of(withLeaks(300, TRACE, "Leaking")).analysis();

        assertThat(many.leaks()).hasSize(BoundedResult.MAX_LEAKS).allMatch(leak -> leak.retainedBytes() >= 100);
        assertThat(many.notes()).singleElement().asString().contains("200 of 300");
    }

    @Test
    void keepsFewerWhereTheirTracesAreLong() throws UnfitDump {
        String lengthy = TRACE + "\n".repeat(200_000);

        assertThat(BoundedResult.of(withLeaks(30, lengthy, "Leaking"))
                        .analysis()
                        .leaks())
                .hasSize(10)
                .allMatch(leak -> leak.retainedBytes() >= 20);
    }

    @Test
    void leavesOutALeakWhoseTraceCannotBeRead() throws UnfitDump {
        DumpAnalysis kept =
                BoundedResult.of(withLeaks(1, "no trace", "Leaking")).analysis();

        assertThat(kept.leaks()).isEmpty();
        assertThat(kept.notes()).singleElement().asString().contains("0 of 1");
    }

    @Test
    void refusesAResultThatIsTooLargeAllTheSame() {
        assertThatThrownBy(() -> BoundedResult.of(withLeaks(5, TRACE, "x".repeat(1 << 20))))
                .hasMessageContaining("too large");
    }

    private static DumpAnalysis withLeaks(int count, String trace, String className) {
        List<TracedLeak> leaks = IntStream.range(0, count)
                .mapToObj(i -> new TracedLeak("" + i, className, 1, i, false, null, trace))
                .toList();
        return new DumpAnalysis(
                34,
                null,
                0,
                0,
                0,
                leaks,
                List.of(),
                null,
                null,
                null,
                List.of(),
                List.of(),
                new DumpAnalysis.Bitmaps(0, 0, 0, null, null, List.of()),
                List.of(),
                List.of());
    }
}
