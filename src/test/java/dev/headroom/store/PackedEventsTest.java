package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.http.Text;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.testing.TestServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class PackedEventsTest {
    @Property(seed = "4", tries = 60)
    void eventsSurviveStorage(
            @ForAll("snapshots") List<HeapSnapshot> snapshots, @ForAll("collections") List<GcEvent> collections) {
        Assume.that(snapshots.size() + collections.size() > 0);
        TestServer server = TestServer.shared();
        long now = System.currentTimeMillis();
        var events = new Events(
                snapshots.stream().map(s -> s.movedTo(now - s.at() % 3_600_000)).toList(),
                collections.stream()
                        .map(gc -> gc.movedTo(now - gc.at() % 3_600_000))
                        .toList(),
                List.of(),
                List.of(),
                List.of());
        UUID key = UUID.randomUUID();
        var stored = new AtomicReference<Events>();

        server.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            var jdbc = server.bean(JdbcTemplate.class);
            EventWriter.BATCHES.run(jdbc, List.of(new BatchRow(key, now, PackedEvents.of(events))));
            stored.set(jdbc.queryForObject(
                    "select * from batches where session_key = ?",
                    (row, i) -> Unpacker.unpack(row, List.of(PackedEvents.Field.values())),
                    key));
            transaction.setRollbackOnly();
        });

        assertThat(stored.get()).isEqualTo(events);
    }

    @Property(seed = "5", tries = 3000)
    void aColumnSurvivesPacking(@ForAll("columns") long[] values) {
        assertThat(PackedColumn.unpack(PackedColumn.pack(values), values.length, 2))
                .isEqualTo(values);
    }

    @Property(seed = "6", tries = 300)
    void sqlReadsWhatJavaPacks(@ForAll("columns") long[] values) {
        assertThat(unpackInSql(PackedColumn.pack(values), values.length, 2)).isEqualTo(values);
    }

    @Example
    void bothReadFormatOne() {
        byte[] packed = {0, 1, 0, 0, 1, 44};
        long[] values = {0, PackedColumn.MISSING, 299};

        assertThat(PackedColumn.unpack(packed, 3, 1)).isEqualTo(values);
        assertThat(unpackInSql(packed, 3, 1)).isEqualTo(values);
    }

    @Example
    void aSteadyClockAndAFieldThatRestsTakeFewBits() {
        long[] times = LongStream.range(0, 30).map(i -> 10_002 * i + i % 3).toArray();
        long[] pages = LongStream.range(0, 30)
                .map(i -> (i < 20 ? 900_000 : 950_000) * 4096L)
                .toArray();

        assertThat(PackedColumn.pack(times)).hasSizeLessThan(18);
        assertThat(PackedColumn.pack(pages)).hasSizeLessThan(16);
    }

    private static long[] unpackInSql(byte[] packed, int count, int format) {
        return TestServer.shared()
                .jdbc()
                .sql("select coalesce(value, -1) from unnest(unpack(?, ?, ?)) value")
                .params(packed, count, format)
                .query(Long.class)
                .list()
                .stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    /** Unrelated values, with gaps or without, and walks in some unit that now and then leap. */
    @Provide
    Arbitrary<long[]> columns() {
        Arbitrary<Long> any = Arbitraries.oneOf(amounts(), Arbitraries.longs().between(0, Long.MAX_VALUE - 1));
        Arbitrary<List<Long>> walks = Combinators.combine(
                        Arbitraries.longs().between(0, 20_000),
                        Arbitraries.integers().between(0, 18),
                        Arbitraries.frequencyOf(
                                        Tuple.of(9, Arbitraries.longs().between(-3, 3)),
                                        Tuple.of(1, Arbitraries.longs().between(-1_000_000, 1_000_000)))
                                .list()
                                .ofMaxSize(40))
                .as((step, shift, moves) -> {
                    List<Long> walk = new ArrayList<>(List.of((1L << 46) + step));
                    moves.forEach(move -> walk.add(walk.get(walk.size() - 1) + ((step + move) << shift)));
                    return walk;
                });
        return Arbitraries.oneOf(
                        walks,
                        any.list().ofMaxSize(12),
                        Arbitraries.oneOf(any, Arbitraries.just(PackedColumn.MISSING))
                                .list()
                                .ofMaxSize(12))
                .map(values -> values.stream().mapToLong(Long::longValue).toArray())
                .filter(values -> Arrays.stream(values).anyMatch(value -> value != PackedColumn.MISSING));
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
