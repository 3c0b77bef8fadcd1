package dev.headroom.logcat;

import static dev.headroom.logcat.LogLine.UNKNOWN;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each line to the run of the process that wrote it, and follows processes as they start and die. */
final class LogProcesses {
    private static final int MAX_RUNS = 10_000;

    /** How many runs may be within a stack trace or a report at once. */
    private static final int MAX_BUSY = 16;

    private static final String NAME = "(?<name>[\\w.:-]{1,200}+)";
    private static final String PID = "(?<pid>\\d{1,7}+)";
    private static final List<Pattern> STARTS = patterns(
            "Start proc " + PID + ":" + NAME,
            "Start proc " + NAME + " for .{0,500}?: pid=" + PID,
            "-++ PROCESS STARTED \\(" + PID + "\\) for package " + NAME);
    private static final Pattern START_EVENT = Pattern.compile("\\[(?:\\d++,)?" + PID + ",\\d++," + NAME);
    private static final List<Pattern> DEATHS = patterns(
            "Process \\S++ \\(pid " + PID + "\\) has died",
            "Sending signal\\. PID: " + PID + " SIG: 9",
            "-++ PROCESS ENDED \\(" + PID);

    private final LogOutput output;
    private final LogClock clock;

    /** By pid, or by name where a format has only that. Both in order of last use. */
    private final Map<Object, ProcessRun> runs = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<ProcessRun> busy = new LinkedHashSet<>();

    LogProcesses(LogOutput output, LogClock clock) {
        this.output = output;
        this.clock = clock;
    }

    void accept(LogLine line) {
        if (followLife(line)) {
            return;
        }
        String name = line.writer().processName();
        Object key = line.writer().pid() != UNKNOWN || name == null
                ? (Object) line.writer().pid()
                : name;
        ProcessRun run = runs.get(key);
        if (run != null && run.isOver(line)) {
            end(key);
            run = null;
        }
        if (run == null) {
            run = begin(key, line.writer().pid());
        }
        if (run.accept(line)) {
            busy.remove(run);
            busy.add(run);
            if (busy.size() > MAX_BUSY) {
                ProcessRun idlest = busy.iterator().next();
                busy.remove(idlest);
                idlest.settle();
            }
        }
    }

    void endAll() {
        List.copyOf(runs.keySet()).forEach(this::end);
    }

    private boolean followLife(LogLine line) {
        String message = line.message();
        Matcher start = null;
        if (line.writer().tag().equals("am_proc_start")) {
            start = match(List.of(START_EVENT), message);
        } else if (message.startsWith("Start proc ") || message.startsWith("---")) {
            start = match(STARTS, message);
        }
        if (start != null) {
            int pid = Integer.parseInt(start.group("pid"));
            ProcessRun run = runs.get(pid);
            if (run != null && !run.mayHaveStartedAt(line)) {
                end(pid);
                run = null;
            }
            (run != null ? run : begin(pid, pid)).started(start.group("name"), line);
            return true;
        }
        boolean mayBeDeath =
                message.startsWith("Process ") || message.startsWith("Sending signal") || message.startsWith("---");
        Matcher death = mayBeDeath ? match(DEATHS, message) : null;
        if (death != null) {
            int pid = Integer.parseInt(death.group("pid"));
            ProcessRun run = runs.get(pid);
            if (run != null) {
                run.died(line);
            }
            // Where lines have no pid, a crash has told whose they were.
            ProcessRun unnumbered = runs.get(UNKNOWN);
            if (unnumbered != null && unnumbered.hasPid(pid)) {
                end(UNKNOWN);
            }
        }
        return death != null;
    }

    private ProcessRun begin(Object key, int pid) {
        if (runs.size() == MAX_RUNS) {
            end(runs.keySet().iterator().next());
        }
        var run = new ProcessRun(pid, output, clock);
        runs.put(key, run);
        return run;
    }

    private void end(Object key) {
        ProcessRun run = requireNonNull(runs.remove(key));
        busy.remove(run);
        run.end();
    }

    private static @Nullable Matcher match(List<Pattern> patterns, String message) {
        return patterns.stream()
                .map(pattern -> pattern.matcher(message))
                .filter(Matcher::lookingAt)
                .findFirst()
                .orElse(null);
    }

    private static List<Pattern> patterns(String... regexes) {
        return Arrays.stream(regexes).map(Pattern::compile).toList();
    }
}
