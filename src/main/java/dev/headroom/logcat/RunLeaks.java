package dev.headroom.logcat;

import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.UnreadableTextException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the lines of each LeakCanary report that a process logs. */
final class RunLeaks {
    private static final int MAX_LENGTH = 1 << 20;
    private static final long MAX_GAP_MILLIS = 5_000;

    static final Pattern START = Pattern.compile(
            "HEAP ANALYSIS |\\d (?:APPLICATION|LIBRARY) LEAKS|eak pattern: "
                    + "|\\d bytes retained|^Signature: |^Leak fingerprint: |HeapAnalysis\\w{1,20}+\\(|┬|GC Root: |├─| has leaked:");

    private final LogOutput output;
    private final Consumer<LeakAnalysis> sink;
    private @Nullable LogLine first;
    private StringBuilder text = new StringBuilder(0);
    private int lines;
    private long lastAt;

    RunLeaks(LogOutput output, Consumer<LeakAnalysis> sink) {
        this.output = output;
        this.sink = sink;
    }

    /** Returns whether the line is part of a report. */
    boolean accept(LogLine line) {
        String message = line.message();
        if (first != null && (line.at() - lastAt > MAX_GAP_MILLIS || message.contains("HEAP ANALYSIS "))) {
            settle();
        }
        if (first == null && starts(line)) {
            first = line;
        }
        if (first == null
                || first.writer().tid() != line.writer().tid()
                || !first.writer().tag().equals(line.writer().tag())) {
            return false;
        }
        lastAt = line.at();
        if (text.length() + message.length() < MAX_LENGTH) {
            text.append(message).append('\n');
            lines++;
        } else {
            output.warn("A LeakCanary report is longer than 1 MiB, and only the traces before that point were read");
        }
        if (message.contains("Heap dump timestamp:")) {
            settle();
        }
        return true;
    }

    /** Other libraries draw boxes too, so under other tags it takes LeakCanary's own words. */
    private static boolean starts(LogLine line) {
        String message = line.message();
        String tag = line.writer().tag();
        boolean likely = tag.isEmpty()
                ? message.contains("LEAKS")
                        || message.contains("eak pattern: ")
                        || message.contains(" retained")
                        || message.contains("Signature: ")
                        || message.indexOf('┬') >= 0
                        || message.contains("├─ ")
                : tag.equals("LeakCanary");
        return likely
                ? START.matcher(message).find()
                : message.contains("HEAP ANALYSIS ") || message.contains(" APPLICATION LEAKS");
    }

    boolean holdsAny() {
        return first != null;
    }

    void settle() {
        if (first == null) {
            return;
        }
        List<LeakTrace> traces = null;
        try {
            traces = LeakCanaryText.parse(text.toString());
        } catch (UnreadableTextException e) {
            output.warn("A LeakCanary report was skipped. " + e.getMessage());
        }
        if (traces != null) {
            var analysis = new LeakAnalysis(first.at(), traces);
            analysis.limitPassed()
                    .ifPresentOrElse(limit -> output.warn("A LeakCanary report was skipped. " + limit), () -> {
                        output.used(lines);
                        sink.accept(analysis);
                    });
        }
        first = null;
        text = new StringBuilder(0);
        lines = 0;
    }
}
