package dev.headroom.logcat;

import static dev.headroom.logcat.LogLine.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.GcLines;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.text.Cursor;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a process while its lines are read. It gets a number with its first event; most runs have none. */
final class ProcessRun {
    /** The system logs a start a moment after the process may have logged its first line. */
    private static final long START_LAG_MILLIS = 2_000;

    /** Other threads can go on crashing for this long. A later crash is that of a new process. */
    private static final long DYING_MILLIS = 60_000;

    /** Threads go on logging for a moment after the line that announces a kill. */
    private static final long LAST_WORDS_MILLIS = 500;

    /** No process is silent for this long. Its clock was set, as happens a while after a boot. */
    private static final long CLOCK_JUMP_MILLIS = 30 * 86_400_000L;

    // Process: com.example.shop, PID: 4711
    private static final Pattern CRASHED =
            Pattern.compile("\\s*+Process: (?<name>[\\w.:-]{1,200}+), PID: (?<pid>\\d{1,7}+)");
    private static final String CLAMP = "Clamp target GC heap from";

    private final LogOutput output;
    private final LogClock clock;
    private final RunOoms ooms;
    private final RunLeaks leaks;
    private int pid;
    private int number = UNKNOWN;
    private @Nullable String name;
    private boolean namedByColumn;
    private @Nullable Long growthLimit;
    private @Nullable Long startedAt;
    private @Nullable Long crashedAt;
    private @Nullable Kill kill;
    private long goneAt = Long.MAX_VALUE;
    private long firstAt = Long.MAX_VALUE;
    private long lastAt = Long.MIN_VALUE;

    ProcessRun(int pid, LogOutput output, LogClock clock) {
        this.pid = pid;
        this.output = output;
        this.clock = clock;
        ooms = new RunOoms(output, oom -> output.listener.oom(numberAt(oom.at()), oom), limit -> growthLimit = limit);
        leaks = new RunLeaks(output, analysis -> output.listener.leaks(numberAt(analysis.at()), analysis));
    }

    /** Returns whether the line is being held until more is known. */
    boolean accept(LogLine line) {
        String column = line.writer().processName();
        if (column != null && name == null) {
            name = column;
            namedByColumn = !line.writer().tag().isEmpty();
        }
        String message = line.message();
        Optional<GcEvent> gc = GcLines.parse(message, line.at());
        if (gc.isPresent()) {
            output.used(1);
            output.listener.gc(numberAt(line.at()), gc.get());
            return false;
        }
        if (message.contains("GC freed")) {
            output.warn("Some GC lines are cut off, run together, or from before Android 2.3");
            return false;
        }
        if (clamp(line)) {
            return false;
        }
        Matcher crashed = crashedProcess(message);
        if (crashedAt == null && (crashed != null || RunOoms.startsCrash(message))) {
            crashedAt = line.at();
        }
        boolean held = ooms.accept(line) || leaks.accept(line);
        if (crashed != null && (pid == UNKNOWN || pid == Integer.parseInt(crashed.group("pid")))) {
            named(crashed.group("name"));
            pid = Integer.parseInt(crashed.group("pid"));
            if (!held) {
                // An excerpt that starts below "FATAL EXCEPTION".
                ooms.beginCrash(line);
                held = true;
            }
        }
        if (crashedAt == null && ooms.died()) {
            crashedAt = line.at();
        }
        return held;
    }

    /** Whether the line must be from a later process with the same pid, or with none. */
    boolean isOver(LogLine line) {
        if (line.at() > goneAt || (number != UNKNOWN && Math.abs(line.at() - lastAt) > CLOCK_JUMP_MILLIS)) {
            return true;
        }
        String column = line.writer().processName();
        // The column can hold the package, where the process is package:service.
        if (namedByColumn
                && !line.writer().tag().isEmpty()
                && name != null
                && column != null
                && !column.startsWith(name)
                && !name.startsWith(column)) {
            return true;
        }
        if (crashedAt == null) {
            return false;
        }
        Matcher crashed = crashedProcess(line.message());
        boolean otherPid = crashed != null
                && line.writer().pid() == UNKNOWN
                && pid != UNKNOWN
                && pid != Integer.parseInt(crashed.group("pid"));
        return otherPid || (line.at() - crashedAt > DYING_MILLIS && RunOoms.isAboutError(line.message()));
    }

    boolean mayHaveStartedAt(LogLine start) {
        if (start.at() > goneAt - LAST_WORDS_MILLIS) {
            return false;
        }
        long first = Math.min(firstAt, requireNonNullElse(crashedAt, Long.MAX_VALUE));
        if (first == Long.MAX_VALUE) {
            return !ooms.holdsAny() && !leaks.holdsAny();
        }
        return start.timed() && start.at() - START_LAG_MILLIS <= first && (crashedAt == null || start.at() < crashedAt);
    }

    void started(String processName, LogLine start) {
        named(processName);
        startedAt = start.timed() ? start.at() : null;
    }

    void named(String processName) {
        name = processName;
        namedByColumn = false;
    }

    /** The run stays, since a dump can tell its end again in a later section. It can also repeat earlier deaths. */
    void died(LogLine death, @Nullable String processName) {
        if (!isOfEarlierRun(death)) {
            goneAt = death.at() + (death.timed() ? LAST_WORDS_MILLIS : 0);
            if (processName != null) {
                named(processName);
            }
        }
    }

    /** Several buffers tell of one kill. The first is kept, unless a later one knows that it was for memory. */
    void killed(Kill told, LogLine line) {
        if (isOfEarlierRun(line)) {
            return;
        }
        boolean nameIsBetter = !told.byKernel() || name == null;
        died(line, told.name() != null && nameIsBetter ? output.uncut(told.name()) : null);
        pid = told.pid();
        if (kill == null || (told.forMemory() && !kill.forMemory())) {
            kill = told;
        }
    }

    /** Whether it ended so long before the line that the line must mean a later process. */
    boolean wasGoneBefore(LogLine line) {
        return line.at() - DYING_MILLIS > goneAt;
    }

    private boolean isOfEarlierRun(LogLine death) {
        return death.at() + LAST_WORDS_MILLIS < Math.max(lastAt, requireNonNullElse(startedAt, lastAt));
    }

    boolean hasPid(int other) {
        return pid == other;
    }

    /** Decides on all that is held. */
    void settle() {
        ooms.settle();
        leaks.settle();
    }

    void end() {
        settle();
        if (kill != null && (number != UNKNOWN || output.keeps(kill, name))) {
            output.used(1);
            output.listener.exit(numberAt(kill.exit().at()), kill.exit());
        }
        if (number != UNKNOWN) {
            long first = Math.min(firstAt, requireNonNullElse(startedAt, firstAt));
            output.listener.ended(new LogProcess(
                    number, pid == UNKNOWN ? null : pid, name, first, lastAt, clock.isDated(lastAt), growthLimit));
        }
    }

    private static @Nullable Matcher crashedProcess(String message) {
        Matcher crashed = message.contains(", PID: ") ? CRASHED.matcher(message) : null;
        return crashed != null && crashed.lookingAt() ? crashed : null;
    }

    // Clamp target GC heap from 279MB to 256MB
    private boolean clamp(LogLine line) {
        int start = line.message().indexOf(CLAMP);
        if (start < 0) {
            return false;
        }
        var in = new Cursor(line.message(), start + CLAMP.length());
        long limit = in.size() != Cursor.NONE && in.take("to") ? in.size() : Cursor.NONE;
        if (limit >= DeviceClass.MIB) {
            growthLimit = limit;
            numberAt(line.at());
            output.used(1);
        }
        return true;
    }

    private int numberAt(long at) {
        firstAt = Math.min(firstAt, at);
        lastAt = Math.max(lastAt, at);
        if (number == UNKNOWN) {
            number = output.nextProcess();
        }
        return number;
    }
}
