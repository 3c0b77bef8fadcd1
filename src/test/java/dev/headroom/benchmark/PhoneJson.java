package dev.headroom.benchmark;

import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.jr.ob.JSON;

/** The batches of {@link PhoneSessions}, in the form that each server takes. */
final class PhoneJson {
    /** Stand where phones.lua puts the ids of a session, its install and a batch. */
    static final String SESSION_GAP = "<session>", INSTALL_GAP = "<install>", BATCH_GAP = "<batch>";

    private static final JsonMapper JSON = JsonMapper.shared();

    private PhoneJson() {}

    /** Headroom's, with the ids last, so that all before them can be compressed beforehand. */
    static String batch(
            Session session,
            String sessionId,
            String installId,
            String batchId,
            List<HeapSnapshot> snapshots,
            boolean inColumns) {
        ObjectNode batch = JSON.createObjectNode();
        batch.set("heapSnapshots", inColumns ? columns(rows(snapshots)) : rows(snapshots));
        batch.putObject("app")
                .put("version", session.appVersion())
                .put("build", session.build())
                .put("process", session.process())
                .put("environment", session.environment());
        batch.set("device", JSON.<ObjectNode>valueToTree(session.device()).put("installId", installId));
        batch.putObject("session")
                .put("id", sessionId)
                .put("startedAt", session.startedAt())
                .put("growthLimitBytes", session.growthLimitBytes())
                .put("largeHeap", session.largeHeap())
                .putPOJO("attributes", session.attributes());
        return JSON.writeValueAsString(batch.put("batchId", batchId));
    }

    /** ClickHouse's: a flat row for each snapshot, which carries its session's dimensions. */
    static String flatRows(Session session, List<HeapSnapshot> snapshots) {
        var text = new StringBuilder();
        for (JsonNode row : rows(snapshots)) {
            ObjectNode flat = flat(row)
                    .put("session", session.id())
                    .put("install", session.device().installId())
                    .put("version", session.appVersion())
                    .put("build", session.build())
                    .put("class", session.growthLimitBytes() >> 20)
                    .put("api", session.device().apiLevel())
                    .put("model", session.device().model());
            session.attributes().forEach(flat::put);
            flat.remove("foreground");
            text.append(flat).append('\n');
        }
        return text.toString();
    }

    /** VictoriaMetrics's: a series for each number, with these labels. */
    static String series(String labels, List<HeapSnapshot> snapshots) {
        Map<String, ObjectNode> series = new LinkedHashMap<>();
        for (JsonNode row : rows(snapshots)) {
            flat(row).forEachEntry((name, value) -> {
                if (value.isNumber() && !name.equals("at")) {
                    ObjectNode line = series.computeIfAbsent(
                            name,
                            added -> JSON.createObjectNode()
                                    .set("metric", JSON.readTree("{\"__name__\":\"" + name + "\"," + labels + "}")));
                    line.withArray("values").add(value);
                    line.withArray("timestamps").add(row.get("at"));
                }
            });
        }
        return series.values().stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    private static ArrayNode rows(List<HeapSnapshot> snapshots) {
        ArrayNode rows = JSON.createArrayNode();
        for (HeapSnapshot snapshot : snapshots) {
            rows.add(JSON.<ObjectNode>valueToTree(snapshot)
                    .put("state", snapshot.state().toString())
                    .put("foreground", snapshot.foreground())
                    .removeNulls());
        }
        return rows;
    }

    private static ObjectNode flat(JsonNode row) {
        ObjectNode flat = (ObjectNode) row.deepCopy();
        return flat.remove("gcActivity") instanceof ObjectNode activity ? flat.setAll(activity) : flat;
    }

    private static ObjectNode columns(ArrayNode rows) {
        ObjectNode columns = JSON.createObjectNode();
        rows.valueStream()
                .flatMap(row -> row.propertyNames().stream())
                .distinct()
                .forEach(name -> {
                    ArrayNode values = JSON.createArrayNode();
                    rows.forEach(row -> values.add(row.get(name)));
                    columns.set(name, name.equals("gcActivity") ? columns(values) : values);
                });
        return columns;
    }
}
