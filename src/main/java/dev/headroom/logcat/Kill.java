package dev.headroom.logcat;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.ExitReason;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line in which the system ends a process, as the exit that Android 11 and later would record for it.
 *
 * @param byKernel the kernel knows only the last 15 characters of a name, and may give that of a thread
 */
record Kill(int pid, @Nullable String name, boolean byKernel, Exit exit) {
    private static final int MAX_DESCRIPTION = 400;

    // ApplicationExitInfo's reasons
    private static final int LOW_MEMORY = 3;
    private static final int OTHER = 13;

    private enum Killer {
        LMKD,
        KERNEL,
        ACTIVITY_MANAGER
    }

    /** Each has the groups {@code pid}, {@code name} and {@code adj}, though the last two may be empty. */
    private record Form(Killer killer, String tag, Pattern pattern) {
        Form(Killer killer, String tag, String regex) {
            this(killer, tag, Pattern.compile(regex));
        }
    }

    private record Reason(int code, Pattern words) {
        Reason(int code, String regex) {
            this(code, Pattern.compile(regex));
        }
    }

    private static final String PID = "(?<pid>\\d{1,7}+)";
    private static final String ADJ = "(?<adj>-?\\d{1,5}+)";
    private static final String NAME = "(?<name>[\\w.:-]{1,200}+)";
    private static final String QUOTED = "'(?<name>[^']{1,200}+)'";
    private static final String BRACKETED = "\\((?<name>[^)]{1,200}+)\\)";
    private static final String ANY_TAG = "";

    private static final List<Form> FORMS = List.of(
            // Kill 'com.example' (4100), uid 10231, oom_score_adj 0 to free 901000kB rss. Samsung's says Reclaim
            new Form(
                    Killer.LMKD,
                    ANY_TAG,
                    "(?:Kill|Killing|Reclaim) " + QUOTED + " \\(" + PID
                            + "\\), (?:uid \\d++, (?:oom_score_|oom_)?|oom_score_)adj " + ADJ),
            new Form(Killer.LMKD, "killinfo", "^\\[" + PID + ",\\d++," + ADJ + "(?<name>)"),
            // lowmemorykiller: Killing 'com.example' (4107) (tgid 4100), adj 0,
            new Form(
                    Killer.KERNEL,
                    ANY_TAG,
                    "Killing " + QUOTED + " (?:\\(\\d++\\) \\(tgid |\\()" + PID + "\\), adj " + ADJ),
            // send sigkill to 4100 (com.example), adj 0, size 20000
            new Form(Killer.KERNEL, ANY_TAG, "send sigkill to " + PID + " " + BRACKETED + ", adj " + ADJ),
            // Out of memory: Killed process 4100 (com.example) total-vm:9000kB, … oom_score_adj:0
            new Form(
                    Killer.KERNEL,
                    ANY_TAG,
                    "Killed process " + PID + " " + BRACKETED + ",? total-vm(?:.{0,200}? oom_score_adj:" + ADJ + ")?"),
            // Killing 4100:com.example/u0a231 (adj 905): empty #17
            new Form(
                    Killer.ACTIVITY_MANAGER,
                    ANY_TAG,
                    "^Killing (?:proc )?" + PID + ":" + NAME + "/\\w++(?: \\(adj " + ADJ + "[^)]{0,40}+\\))?:"),
            new Form(Killer.ACTIVITY_MANAGER, ANY_TAG, "^No longer want " + NAME + " \\(pid " + PID + "\\):(?<adj>)"),
            new Form(Killer.ACTIVITY_MANAGER, "am_kill", "^\\[(?:\\d++,)?" + PID + "," + NAME + "," + ADJ + ","));

    /** ActivityManager's words. Trimming its list of cached processes is, like anything else, "other" to Android. */
    private static final List<Reason> REASONS = List.of(
            new Reason(10, "^stop |^remove task|^kill background"),
            new Reason(LOW_MEMORY, "low[ _-]?mem|\\blmk|memory pressure"),
            new Reason(4, "^crash"),
            new Reason(6, "\\banr\\b|^user request after error"),
            new Reason(7, "^start timeout|^timeout publishing"),
            new Reason(8, "^permission"),
            new Reason(9, "^excessive "),
            new Reason(12, "^depends on "));

    /** Null for any other line. */
    static @Nullable Kill in(LogLine line) {
        String message = line.message();
        String tag = line.writer().tag();
        if (!message.contains("Kill")
                && !message.contains("adj ")
                && !tag.contains("kill")
                && !message.startsWith("No longer want")) {
            return null;
        }
        for (Form form : FORMS) {
            Matcher found = form.pattern().matcher(message);
            if ((form.tag().equals(ANY_TAG) || form.tag().equals(tag)) && found.find()) {
                return of(line, form.killer(), found);
            }
        }
        return null;
    }

    private static Kill of(LogLine line, Killer killer, Matcher found) {
        String message = line.message();
        String said = message.substring(found.start(), Math.min(message.length(), found.start() + MAX_DESCRIPTION));
        int reason = killer == Killer.ACTIVITY_MANAGER ? reason(message.substring(found.end())) : LOW_MEMORY;
        String adj = requireNonNullElse(found.group("adj"), "");
        Integer importance = adj.isEmpty() ? null : importance(Integer.parseInt(adj), killer);
        return new Kill(
                Integer.parseInt(found.group("pid")),
                found.group("name").isEmpty() ? null : found.group("name"),
                killer == Killer.KERNEL,
                new Exit(line.at(), reason, null, importance, said.strip()));
    }

    private static int reason(String text) {
        String words = text.strip().toLowerCase(Locale.ROOT);
        return REASONS.stream()
                .filter(reason -> reason.words().matcher(words).find())
                .mapToInt(Reason::code)
                .findFirst()
                .orElse(OTHER);
    }

    /**
     * The process's importance, from the score by which the system chooses its victims. Since Android 7 that runs to
     * 1000, and leaves out 1 to 49. Before, it ran to 15, and the kernel stretched it by 1000/17.
     */
    private static int importance(int adj, Killer killer) {
        int unstretched = (adj * 17 + 999) / 1000;
        boolean stretched = killer == Killer.KERNEL && unstretched * 1000 / 17 == adj;
        int score = adj <= 16 ? adj * 100 : stretched ? unstretched * 100 : adj;
        if (score <= 0) {
            return 100; // in front
        }
        if (score < 100) {
            return 125; // a foreground service that was just in front
        }
        if (score < 200) {
            return 200; // visible
        }
        if (score < 300) {
            return 230; // perceptible
        }
        return score < 900 ? 300 : 400; // a service or the previous app, else cached
    }

    boolean forMemory() {
        ExitReason reason = exit.endingOn(Device.UNKNOWN).reason();
        return reason == ExitReason.LOW_MEMORY || reason == ExitReason.MEMORY_LIMITER;
    }
}
