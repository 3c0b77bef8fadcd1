package dev.headroom.logcat;

import dev.headroom.text.UnreadableTextException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The listener, and the counts of what went to it. */
final class LogOutput {
    private static final int MAX_WARNINGS = 10;

    /** A device that is short of memory kills other apps all day. */
    private static final int MAX_KILLED_STRANGERS = 200;

    /** The kernel keeps this much of the end of a name. */
    private static final int KERNEL_NAME_LENGTH = 15;

    final LogcatListener listener;

    private final String appId;
    private final Set<String> warnings = new LinkedHashSet<>();
    private long linesUsed;
    private int processes;
    private int killedStrangers;

    LogOutput(LogcatListener listener, String appId) {
        this.listener = listener;
        this.appId = appId;
    }

    /** The app's id for a name that the kernel has cut from it, and any other name as it is. */
    String uncut(String name) {
        return name.length() == KERNEL_NAME_LENGTH && appId.endsWith(name) ? appId : name;
    }

    /** Whether a process of which the log tells only this is worth a number. */
    boolean keeps(Kill kill, @Nullable String name) {
        if (name != null && (name.equals(appId) || name.startsWith(appId + ":"))) {
            return true;
        }
        if (kill.forMemory() && ++killedStrangers > MAX_KILLED_STRANGERS) {
            warn("Only " + MAX_KILLED_STRANGERS + " kills of other apps are kept");
            return false;
        }
        return kill.forMemory();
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

    LogcatSummary summary(long lines, long correctionMillis) {
        if (linesUsed == 0) {
            throw new UnreadableTextException(
                    ("None of the log's %d lines is of use. Headroom looks for GC lines (\"GC freed\","
                                            + " \"GC_CONCURRENT freed\"), OutOfMemoryError, \"Clamp target\" lines, kills for memory and LeakCanary 2 reports.")
                                    .formatted(lines)
                            + warnings.stream()
                                    .map(warning -> " " + warning + ".")
                                    .collect(Collectors.joining()));
        }
        return new LogcatSummary(linesUsed, lines - linesUsed, processes, correctionMillis, List.copyOf(warnings));
    }
}
