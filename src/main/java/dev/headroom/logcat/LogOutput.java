package dev.headroom.logcat;

import dev.headroom.text.UnreadableTextException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The listener, and the counts of what went to it. */
final class LogOutput {
    private static final int MAX_WARNINGS = 10;

    final LogcatListener listener;

    private final Set<String> warnings = new LinkedHashSet<>();
    private long linesUsed;
    private int processes;

    LogOutput(LogcatListener listener) {
        this.listener = listener;
    }

    int nextProcess() {
        return processes++;
    }

    void used(int lines) {
        linesUsed += lines;
    }

    void warn(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        }
    }

    LogcatSummary summary(long lines) {
        if (linesUsed == 0) {
            throw new UnreadableTextException(
                    ("None of the log's %d lines is of use. Headroom looks for GC lines (\"GC freed\","
                                            + " \"GC_CONCURRENT freed\"), OutOfMemoryError, \"Clamp target\" lines and LeakCanary 2 reports.")
                                    .formatted(lines)
                            + warnings.stream()
                                    .map(warning -> " " + warning + ".")
                                    .collect(Collectors.joining()));
        }
        return new LogcatSummary(linesUsed, lines - linesUsed, processes, List.copyOf(warnings));
    }
}
