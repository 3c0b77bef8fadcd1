package dev.headroom.shark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import shark.AndroidObjectInspectors;
import shark.HeapObject;
import shark.ObjectInspector;
import shark.ObjectInspectors;
import shark.ObjectReporter;

/**
 * Runs Shark's inspectors, whose verdicts decide a signature, and drops what they quote from the app's strings: thread
 * names, window titles, tags and descriptions.
 */
final class DiscreetInspector implements ObjectInspector {
    /** Those whose labels hold only names of classes and fields, flags and counters. */
    private static final Set<ObjectInspector> SAFE_LABELS = Set.of(
            ObjectInspectors.ANONYMOUS_CLASS,
            AndroidObjectInspectors.CONTEXT_FIELD,
            AndroidObjectInspectors.CONTEXT_WRAPPER,
            AndroidObjectInspectors.CONTEXT_IMPL,
            AndroidObjectInspectors.DIALOG,
            AndroidObjectInspectors.WINDOW,
            AndroidObjectInspectors.MESSAGE);

    /** Those that give no verdict, and labels that are not safe. An {@link Excerpt} lacks what they would read. */
    private static final Set<ObjectInspector> NEEDLESS = Set.of(
            ObjectInspectors.THREAD,
            AndroidObjectInspectors.LOADED_APK,
            AndroidObjectInspectors.ANIMATOR,
            AndroidObjectInspectors.OBJECT_ANIMATOR);

    private static final Pattern QUOTE =
            Pattern.compile("(?s)(?<=^ObjectWatcher was watching this) because .*| for scope .*"
                    + "|(?<=state is )(?!(?:DESTROYED|INITIALIZED|CREATED|STARTED|RESUMED)$).*");

    private final List<ObjectInspector> inspectors = AndroidObjectInspectors.Companion.getAppDefaults().stream()
            .filter(inspector -> !NEEDLESS.contains(inspector))
            .toList();

    /** Shark asks again for every path that passes an object. */
    private final Map<Long, ObjectReporter> reportsById = new HashMap<>();

    private final Consumer<HeapObject> onFailure;

    DiscreetInspector(Consumer<HeapObject> onFailure) {
        this.onFailure = onFailure;
    }

    @Override
    public void inspect(ObjectReporter reporter) {
        HeapObject object = reporter.getHeapObject();
        ObjectReporter report = reportsById.computeIfAbsent(object.getObjectId(), id -> reportOn(object));
        reporter.getLeakingReasons().addAll(report.getLeakingReasons());
        reporter.getNotLeakingReasons().addAll(report.getNotLeakingReasons());
        reporter.getLabels().addAll(report.getLabels());
    }

    private ObjectReporter reportOn(HeapObject object) {
        var reporter = new ObjectReporter(object);
        for (ObjectInspector inspector : inspectors) {
            var findings = new ObjectReporter(object);
            try {
                if (inspector != ObjectInspectors.ANONYMOUS_CLASS || !extendsObject(object)) {
                    inspector.inspect(findings);
                }
            } catch (RuntimeException unexpectedShape) {
                onFailure.accept(object);
            }
            findings.getLeakingReasons()
                    .forEach(reason -> reporter.getLeakingReasons().add(unquoted(reason)));
            findings.getNotLeakingReasons()
                    .forEach(reason -> reporter.getNotLeakingReasons().add(unquoted(reason)));
            if (SAFE_LABELS.contains(inspector)) {
                reporter.getLabels().addAll(findings.getLabels());
            }
        }
        return reporter;
    }

    /** To name such a class's interface, Shark would load and initialise whatever class the dump names. */
    private static boolean extendsObject(HeapObject object) {
        var superclass = object instanceof HeapObject.HeapInstance instance
                ? instance.getInstanceClass().getSuperclass()
                : null;
        return superclass == null || superclass.getName().equals("java.lang.Object");
    }

    private static String unquoted(String reason) {
        return QUOTE.matcher(reason).replaceFirst("");
    }
}
