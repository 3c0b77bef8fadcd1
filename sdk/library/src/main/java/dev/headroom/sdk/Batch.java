package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A spool file's {@link Line}s, turned into the body of a request. */
final class Batch {
    private final List<String> lines = new ArrayList<>();

    /** A line that a death or a power cut left unfinished is skipped. */
    Batch(byte[] file) {
        String text = new String(file, UTF_8);
        for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            String line = text.substring(start, end);
            if (line.startsWith("{", 1) && line.endsWith("}") && line.indexOf('\0') < 0) {
                lines.add(line);
            }
        }
    }

    /** A head alone is the journal of a process that ended before its next event. */
    boolean isWorthSending() {
        return lines.size() > 1 && lines.get(0).charAt(0) == Line.HEAD;
    }

    /** Whether it holds no more than snapshots and collections, after its head. */
    boolean holdsOnlyReadings() {
        for (int i = 1; i < lines.size(); i++) {
            char kind = lines.get(i).charAt(0);
            if (kind != Line.SNAPSHOT && kind != Line.GC) {
                return false;
            }
        }
        return true;
    }

    boolean belongsTo(@Nullable String sessionId) {
        return sessionId != null && lines.get(0).contains(sessionId);
    }

    boolean isOfVersion(@Nullable String appVersion) {
        return lines.get(0)
                .startsWith(Line.of(Line.HEAD)
                        .beginObject("app")
                        .name("version", appVersion)
                        .toString());
    }

    String toJson(String batchId, long sentAt) {
        String head = "";
        for (String line : lines) {
            head = line.charAt(0) == Line.HEAD ? line : head;
        }
        StringBuilder json = new StringBuilder("{\"batchId\":\"" + batchId + "\",\"sentAt\":" + sentAt + ",");
        json.append(head, 2, head.length() - 1);
        addColumns(json, "heapSnapshots", Line.SNAPSHOT);
        addColumns(json, "gcEvents", Line.GC);
        addArray(json, "ooms", Line.OOM);
        addArray(json, "exits", Line.EXIT);
        addArray(json, "leakReports", Line.LEAK);
        return json.append('}').toString();
    }

    private void addColumns(StringBuilder json, String name, char kind) {
        Columns columns = new Columns();
        for (String line : lines) {
            if (line.charAt(0) == kind) {
                columns.add(line);
            }
        }
        if (!columns.isEmpty()) {
            columns.appendTo(json.append(",\"").append(name).append("\":"));
        }
    }

    private void addArray(StringBuilder json, String name, char kind) {
        boolean any = false;
        for (String line : lines) {
            if (line.charAt(0) == kind) {
                json.append(any ? "," : ",\"" + name + "\":[").append(line, 1, line.length());
                any = true;
            }
        }
        if (any) {
            json.append(']');
        }
    }
}
