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
            "Process (?<name>\\S{1,200}+) \\(pid " + PID + "\\) has died",
            "Sending signal\\. PID: " + PID + " SIG: 9(?<name>)",
            "-++ PROCESS ENDED \\(" + PID + "(?<name>)");

    // pid: 4100, tid: 4122, name: binder:4100_2  >>> com.example.shop <<<
    private static final Pattern TOMBSTONE = Pattern.compile(
            "pid: " + PID + ", (?:ppid: \\d++, )?tid: (?<tid>\\d{1,7}+).{0,100}? >>> (?<name>\\S{1,200}+) <<<");

    /** Another process writes the tombstone of one that crashed in native code. */
    private record Tombstone(LogLine.Writer author, LogLine.Writer crashed) {}

    private final LogOutput output;
    private final LogClock clock;

    /** By pid, or by name where a format has only that. Both in order of last use. */
    private final Map<Object, ProcessRun> runs = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<ProcessRun> busy = new LinkedHashSet<>();

    private @Nullable Tombstone tombstone;

    LogProcesses(LogOutput output, LogClock clock) {
        this.output = output;
        this.clock = clock;
    }

    void accept(LogLine line) {
        if (followStart(line) || followKill(line) || followDeath(line) || followTombstone(line)) {
            return;
        }
        Object key = keyOf(line.writer());
        ProcessRun run = runs.get(key);
        if (run != null && run.isOver(line)) {
            end(key);
        }
        give(line);
    }

    private static Object keyOf(LogLine.Writer writer) {
        String name = writer.processName();
        return writer.pid() != UNKNOWN || name == null ? (Object) writer.pid() : name;
    }

    private ProcessRun runOf(LogLine.Writer writer) {
        ProcessRun run = runs.get(keyOf(writer));
        return run != null ? run : begin(keyOf(writer), writer.pid());
    }

    private void give(LogLine line) {
        ProcessRun run = runOf(line.writer());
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

    private boolean followStart(LogLine line) {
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
        }
        return start != null;
    }

    private boolean followKill(LogLine line) {
        Kill kill = Kill.in(line);
        if (kill == null) {
            return false;
        }
        ProcessRun run = runs.get(kill.pid());
        if (run != null && run.wasGoneBefore(line)) {
            end(kill.pid());
            run = null;
        }
        if (run == null && line.writer().pid() == UNKNOWN) {
            run = unnumbered(kill);
        }
        (run != null ? run : begin(kill.pid(), kill.pid())).killed(kill, line);
        return true;
    }

    /** Where lines have no pid, a run goes by its package, or a crash has told whose its lines were. */
    private @Nullable ProcessRun unnumbered(Kill kill) {
        ProcessRun unnamed = runs.get(UNKNOWN);
        return unnamed != null && unnamed.hasPid(kill.pid()) ? unnamed : runs.get(kill.name());
    }

    private boolean followTombstone(LogLine line) {
        Matcher header = line.message().startsWith("pid: ") ? match(List.of(TOMBSTONE), line.message()) : null;
        if (header != null) {
            LogLine.Writer author = line.writer();
            var crashed = new LogLine.Writer(
                    Integer.parseInt(header.group("pid")), Integer.parseInt(header.group("tid")), author.tag(), null);
            // Flutter passes a tombstone on without prefixes. If no line has a pid, all go to one run already.
            boolean apart = author.pid() != UNKNOWN || runs.containsKey(crashed.pid());
            tombstone = apart ? new Tombstone(author, crashed) : null;
            runOf(tombstone == null ? author : crashed).named(header.group("name"));
            return true;
        }
        if (tombstone == null || !tombstone.author().equals(line.writer())) {
            return false;
        }
        give(new LogLine(line.at(), line.timed(), tombstone.crashed(), line.message()));
        if (line.message().startsWith("backtrace:") || line.message().startsWith("*** ***")) {
            tombstone = null;
        }
        return true;
    }

    private boolean followDeath(LogLine line) {
        String message = line.message();
        boolean mayBeDeath =
                message.startsWith("Process ") || message.startsWith("Sending signal") || message.startsWith("---");
        Matcher death = mayBeDeath ? match(DEATHS, message) : null;
        if (death != null) {
            int pid = Integer.parseInt(death.group("pid"));
            ProcessRun run = runs.get(pid);
            if (run != null) {
                run.died(line, death.group("name").isEmpty() ? null : death.group("name"));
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
