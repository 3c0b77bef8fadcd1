package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.http.Text;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.testing.TestServer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PackedEventsTest {
    @Property(seed = "4", tries = 300)
    void eventsSurvivePacking(
            @ForAll("snapshots") List<HeapSnapshot> snapshots, @ForAll("collections") List<GcEvent> collections) {
        var events = new Events(snapshots, collections, List.of(), List.of(), List.of());
        assertThat(PackedEvents.of(events).unpack()).isEqualTo(events);
    }

    @Property(seed = "5", tries = 40)
    void sqlReadsWhatJavaPacks(@ForAll("columns") List<Long> values) {
        byte[] packed = PackedColumn.pack(values.stream()
                .mapToLong(value -> value == null ? PackedColumn.MISSING : value)
                .toArray());
        assertThat(TestServer.shared()
                        .jdbc()
                        .sql("select cell(?::bytea, ?, i) from generate_series(0, ? - 1) i")
                        .params(Arrays.asList(packed, values.size(), values.size()))
                        .query(Long.class)
                        .list())
                .isEqualTo(values);
    }

    @Provide
    Arbitrary<List<Long>> columns() {
        return amounts().injectNull(0.2).list().ofMaxSize(12);
    }

    @Provide
    Arbitrary<List<HeapSnapshot>> snapshots() {
        return Combinators.combine(
                        amounts().list().ofSize(3),
                        amounts().injectNull(0.5).list().ofSize(12),
                        names().injectNull(0.3),
                        Arbitraries.of(ProcessState.class).injectNull(0.3))
                .as((needed, v, screen, state) -> new HeapSnapshot(
                        needed.get(0),
                        needed.get(1),
                        v.get(0),
                        state,
                        screen,
                        v.get(1),
                        v.get(2),
                        v.get(3),
                        v.get(4),
                        v.get(5),
                        v.get(6),
                        v.get(7) == null
                                ? null
                                : new GcActivity(needed.get(2), v.get(7), v.get(8), v.get(9), v.get(10), v.get(11))))
                .list()
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<List<GcEvent>> collections() {
        return Combinators.combine(
                        amounts().list().ofSize(2),
                        amounts().injectNull(0.5).list().ofSize(7),
                        names(),
                        Arbitraries.of(GcEvent.Source.class))
                .as((needed, v, cause, source) -> new GcEvent(
                        needed.get(0),
                        source,
                        cause,
                        needed.get(1),
                        v.get(0),
                        v.get(1),
                        v.get(2),
                        v.get(3),
                        v.get(4),
                        v.get(5),
                        v.get(6)))
                .list()
                .ofMaxSize(8);
    }

    private static Arbitrary<Long> amounts() {
        return Arbitraries.oneOf(
                Arbitraries.of(0L, 254L, 255L, 256L, 65_535L),
                Arbitraries.longs().between(0, 1L << 50));
    }

    private static Arbitrary<String> names() {
        return Arbitraries.strings().ofMaxLength(6).map(Text::name);
    }
}
