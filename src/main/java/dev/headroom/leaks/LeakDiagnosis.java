package dev.headroom.leaks;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace.Step;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A leak's pattern, the reference to cut and how, judged from the names on its path. */
record LeakDiagnosis(LeakPattern pattern, String reference, String advice) {
    /** Anywhere in a name, as in {@code mOnClickListener} or {@code RxSubscriber}. */
    private static final Pattern LISTENER =
            Pattern.compile("listener|callback|observer|subscri|receiver|watcher", Pattern.CASE_INSENSITIVE);

    /** What runs tasks, as {@code java.util.TimerThread} and {@code java.util.concurrent.ThreadPoolExecutor$Worker} do. */
    private static final Pattern WORKER =
            Pattern.compile("java\\.lang\\.Thread|java\\.util\\.Timer\\w*|android\\.os\\.(?:AsyncTask.*|HandlerThread)"
                    + "|java\\.util\\.concurrent\\.(?:FutureTask|(?=\\w*?Executor).*)");

    /** The fields in which javac, D8 and kotlinc keep what an inner class or a lambda captured: {@code this$0}, {@code f$1}, {@code val$cart}, {@code $cart}. */
    private static final Pattern CAPTURE = Pattern.compile("(?:this|f|arg)\\$\\d+|val\\$.+|\\$[a-z].*");

    static LeakDiagnosis of(SuspectPath path) {
        List<Step> steps = path.steps();
        String leaking = CodeNames.simpleName(path.trace().leakingClass());
        String library = path.trace().libraryPattern();
        if (library != null) {
            return new LeakDiagnosis(
                    LeakPattern.OTHER,
                    library,
                    "LeakCanary knows this as a leak in Android or a library, so the app may be unable to cut it. Look for"
                            + " a workaround in the trace's description, or update the library.");
        }
        if (!path.underlined()) {
            return new LeakDiagnosis(
                    LeakPattern.OTHER,
                    "GC root: " + requireNonNullElse(path.trace().gcRoot(), "unknown"),
                    ("No reference is a suspect, so look at what holds the first object, %s. Where that is native code or"
                                    + " another runtime, release its global reference when %s is destroyed.")
                            .formatted(
                                    CodeNames.simpleName(
                                            steps.isEmpty()
                                                    ? leaking
                                                    : steps.get(0).className()),
                                    leaking));
        }
        int message = last(steps, step -> step.className().equals("android.os.Message"));
        if (message >= 0) {
            return at(
                    LeakPattern.HANDLER,
                    steps.get(message),
                    "A pending message holds %s. Call removeCallbacks or removeCallbacksAndMessages(null) on its Handler"
                            + " or View when %s is destroyed.",
                    path.target(message),
                    leaking);
        }
        int capture = last(steps, step -> CAPTURE.matcher(step.reference()).matches());
        int worker = last(steps, LeakDiagnosis::isWorker);
        if (worker >= 0) {
            int cut = Math.max(
                    worker,
                    last(steps, step -> !SuspectPath.isContainer(step) && !CodeNames.isPlatform(step.className())));
            return at(
                    LeakPattern.THREAD,
                    steps.get(cut),
                    "Background work in %s is still running or queued. Cancel it when %s is destroyed, or give it only"
                            + " the data that it needs.",
                    steps.get(cut).className(),
                    leaking);
        }
        int registry = registry(path);
        if (registry >= 0) {
            return at(
                    LeakPattern.LISTENER,
                    steps.get(registry),
                    "%s is still registered here. Unregister or cancel it in the lifecycle callback that mirrors the one"
                            + " that registered it, before %s is destroyed.",
                    path.target(registry),
                    leaking);
        }
        if (capture >= 0 && !CodeNames.isPlatform(steps.get(capture).className())) {
            return at(
                    LeakPattern.INNER_CLASS,
                    steps.get(capture),
                    "%s captures its surroundings and outlives them. Make it a static or top-level class that is given"
                            + " only what it needs, or drop it when %s is destroyed.",
                    steps.get(capture).className(),
                    leaking);
        }
        int own = last(steps, step -> !SuspectPath.isContainer(step) && !CodeNames.isPlatform(step.className()));
        int first = Math.max(0, first(steps, step -> !SuspectPath.isContainer(step)));
        int cut = own >= 0
                ? own
                : last(steps, step -> step.className().equals(steps.get(first).className()));
        if (steps.stream().anyMatch(Step::isStatic)
                || heldBySingleton(path.trace().steps())) {
            return at(
                    LeakPattern.STATIC_FIELD,
                    steps.get(cut),
                    "A static field or singleton keeps %s for as long as the process lives. Clear the reference when %s"
                            + " is destroyed; if a Context is all it needs, keep the application's.",
                    path.target(cut),
                    leaking);
        }
        // The first suspect belongs to an object that is known to be alive for good reason.
        return at(
                LeakPattern.OTHER,
                steps.get(first),
                "This reference to %s outlives its use. Clear it when %s is destroyed (for a fragment's views, in"
                        + " onDestroyView), or move it to an owner that ends at the same time.",
                path.target(first),
                leaking);
    }

    private static LeakDiagnosis at(LeakPattern pattern, Step cut, String advice, String held, String leaking) {
        String name = cut.owner() + (cut.reference().startsWith("[") ? "" : ".") + cut.reference();
        return new LeakDiagnosis(pattern, name, advice.formatted(CodeNames.simpleName(held), leaking));
    }

    private static boolean isWorker(Step step) {
        if (step.isStatic() || step.reference().equals("threadLocals")) {
            return false;
        }
        return step.reference().equals("<Java Local>")
                || step.owner().equals("Thread")
                || WORKER.matcher(step.className()).matches()
                || WORKER.matcher(requireNonNullElse(step.supertype(), "")).matches()
                || (step.className().endsWith("Thread")
                        && CAPTURE.matcher(step.reference()).matches());
    }

    /** The first step that is named for listeners, or that leads to one. */
    private static int registry(SuspectPath path) {
        int holder = -1;
        for (int i = 0; i < path.steps().size(); i++) {
            Step step = path.steps().get(i);
            if (SuspectPath.isContainer(step)) {
                continue;
            }
            String kind = CodeNames.simpleName(step.className())
                    + CodeNames.simpleName(requireNonNullElse(step.supertype(), ""));
            boolean sameObject =
                    holder >= 0 && path.steps().get(holder).className().equals(step.className());
            if (holder >= 0 && !sameObject && LISTENER.matcher(kind).find()) {
                return holder;
            }
            if (LISTENER.matcher(step.reference()).find()) {
                return i;
            }
            holder = i;
        }
        return -1;
    }

    /** Whether the first suspect is the Application, or an object that its own class keeps in a static field. */
    private static boolean heldBySingleton(List<Step> all) {
        int first = first(all, Step::suspect);
        String holder = all.get(first).className();
        return holder.endsWith("Application")
                || holder.endsWith("App")
                || (first > 0
                        && all.get(first - 1).isStatic()
                        && all.get(first - 1).className().equals(holder));
    }

    private static int first(List<Step> steps, Predicate<Step> test) {
        return IntStream.range(0, steps.size())
                .filter(i -> test.test(steps.get(i)))
                .findFirst()
                .orElse(-1);
    }

    private static int last(List<Step> steps, Predicate<Step> test) {
        return IntStream.range(0, steps.size())
                .filter(i -> test.test(steps.get(i)))
                .max()
                .orElse(-1);
    }
}
