package dev.headroom.ingest.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.database.Retention;
import dev.headroom.http.Refusal;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.testing.TestBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.json.JsonMapper;

/** Readings as one object of arrays mean what they do as rows. */
class ColumnsTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final List<String> SNAPSHOT = List.of(
            "usedBytes",
            "committedBytes",
            "largeObjectBytes",
            "nativeBytes",
            "anonBytes",
            "virtualBytes",
            "threads",
            "fileDescriptors");
    private static final List<String> ACTIVITY =
            List.of("elapsedMillis", "count", "timeMillis", "blockingCount", "blockingTimeMillis", "allocatedBytes");
    private static final List<String> COLLECTION =
            List.of("pauseMicros", "totalMicros", "freedBytes", "usedAfterBytes", "heapSizeBytes");

    @Property(seed = "7", tries = 300)
    void columnsGiveTheEventsAndRejectionsOfTheirRows(@ForAll long seed) {
        var random = new Random(seed);
        List<Map<String, Object>> snapshots = new ArrayList<>();
        List<Map<String, Object>> collections = new ArrayList<>();
        for (int i = random.nextInt(12); i > 0; i--) {
            Map<String, Object> snapshot = amounts(SNAPSHOT, random);
            snapshot.put("at", oneOf(random, NOW, NOW - 9, NOW, "2027-01-15T08:00:00Z", 5, null));
            snapshot.put("state", oneOf(random, "cached", "foreground", "service", null, null, "asleep"));
            snapshot.put("foreground", oneOf(random, true, false, null));
            snapshot.put("screen", oneOf(random, "Feed", " Cart\t", null, ""));
            snapshot.put("gcActivity", amounts(ACTIVITY, random));
            snapshots.add(snapshot);
            Map<String, Object> collection = amounts(COLLECTION, random);
            collection.put("at", NOW);
            collection.put("cause", oneOf(random, "Alloc", "Background", null));
            collection.put("line", oneOf(random, null, null, null, "no collection"));
            collections.add(collection);
        }

        BatchJson.Result fromRows = read(snapshots, collections);

        assertThat(read(columns(snapshots), columns(collections))).isEqualTo(fromRows);
        assertThat(fromRows.batch().events().size() + fromRows.rejected().size())
                .isEqualTo(2 * snapshots.size());
    }

    @Example
    void aColumnMayBeLeftOutOrNullOrUnknown() {
        BatchJson.Result read = read("""
                {"at": [%d, %d], "usedBytes": [5, 6], "screen": null, "gcActivity": null, "usedMb": [1]}""".formatted(NOW, NOW));

        assertThat(read.batch().events().heapSnapshots())
                .containsExactly(HeapSnapshot.of(NOW, 5), HeapSnapshot.of(NOW, 6));
        assertThat(read.ignored()).containsExactly("heapSnapshots.usedMb");
    }

    @Example
    void arraysThatMakeNoTableAreRefused() {
        assertThatThrownBy(() -> read("{\"at\": [1, 2], \"gcActivity\": {\"count\": [1]}}"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("heapSnapshots.gcActivity.count has 1 values, and at has 2");
        assertThatThrownBy(() -> read("{\"gcActivity\": {\"count\": [1]}, \"at\": [1, 2]}"))
                .hasMessageContaining("heapSnapshots.at has 2 values, and gcActivity.count has 1");
        assertThatThrownBy(() -> read("{\"gcActivity\": {\"count\": 1}}"))
                .hasMessageContaining("heapSnapshots.gcActivity.count must be an array");
        assertThatThrownBy(() -> read("{\"at\": 1, \"usedBytes\": 5}"))
                .hasMessageContaining("heapSnapshots.at must be an array");
        assertThatThrownBy(() -> read("{\"at\": " + Collections.nCopies(5_001, 1) + "}"))
                .hasMessageContaining("at most 5000 events");
    }

    private static Map<String, Object> amounts(List<String> names, Random random) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (String name : names) {
            row.put(
                    name,
                    random.nextInt(12) > 0
                            ? (Object) random.nextInt(1 << 28)
                            : oneOf(random, null, null, "12", 2e3, -1, List.of(1, List.of()), Map.of("a", 1)));
        }
        return row;
    }

    private static Object oneOf(Random random, Object... values) {
        return values[random.nextInt(values.length)];
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> columns(List<Map<String, Object>> rows) {
        Map<String, Object> columns = new LinkedHashMap<>();
        for (String name : rows.isEmpty() ? Set.<String>of() : rows.get(0).keySet()) {
            List<Object> values = rows.stream().map(row -> row.get(name)).toList();
            columns.put(
                    name, name.equals("gcActivity") ? columns((List<Map<String, Object>>) (List<?>) values) : values);
        }
        return columns;
    }

    private static BatchJson.Result read(String snapshots) {
        return read(JsonMapper.shared().readTree(snapshots), List.of());
    }

    private static BatchJson.Result read(Object snapshots, Object collections) {
        Map<String, Object> batch =
                new TestBatch("one").startedAt(NOW).set("batchId", "b").json();
        batch.put("heapSnapshots", snapshots);
        batch.put("gcEvents", collections);
        byte[] body = JsonMapper.shared().writeValueAsString(batch).getBytes(UTF_8);
        return BatchJson.read(body, body.length, NOW, new Retention(30, 13));
    }
}
