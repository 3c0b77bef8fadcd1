package dev.headroom.perfetto;

import static dev.headroom.hprof.AndroidDump.OBJECT;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.hprof.AndroidDump;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import shark.GcRoot;

/**
 * A simulated app, as an hprof in which flags and references agree: what is destroyed is missing from ActivityThread's
 * lists. It always has a running Activity, Service and Fragment, and a destroyed Activity that is garbage.
 */
public final class LeakyApp {
    static final String SCREEN = "com.example.Screen";
    static final String PLAYER = "com.example.PlayerService";
    static final String SHEET = "com.example.Sheet";
    static final String THREAD = "android.app.ActivityThread";
    private static final String FRAGMENT = "androidx.fragment.app.Fragment";
    private static final String REGISTRY = "androidx.lifecycle.LifecycleRegistry";
    private static final String STATE = "androidx.lifecycle.Lifecycle$State";

    public final AndroidDump dump;
    final long runningActivity;
    final long runningService;
    private final long destroyed;
    private final long resumed;
    private final List<Long> records = new ArrayList<>();

    private LeakyApp(AndroidDump dump) {
        this.dump = dump;
        dump.type("java.lang.Enum", OBJECT, "name");
        dump.type("android.util.ArrayMap", OBJECT, "mArray");
        dump.type("android.app.Service", "android.content.ContextWrapper");
        dump.type("android.app.Application", "android.content.ContextWrapper");
        dump.type(THREAD + "$ActivityClientRecord", OBJECT, "activity");
        dump.type(REGISTRY, OBJECT, "state");
        dump.type(FRAGMENT, OBJECT, "mLifecycleRegistry", "mFragmentManager", "mPreviousWho", "mTag");
        dump.type(SCREEN, "android.app.Activity", "content");
        dump.type(PLAYER, "android.app.Service");
        dump.type(SHEET, FRAGMENT, "host");
        dump.type(SCREEN + "$1", OBJECT, "this$0");
        destroyed = dump.newId();
        resumed = dump.newId();
        dump.root(new GcRoot.StickyClass(
                dump.declare(STATE, "java.lang.Enum", Map.of("DESTROYED", destroyed, "RESUMED", resumed))));
        dump.objectAt(destroyed, STATE, "name", dump.string("DESTROYED"));
        dump.objectAt(resumed, STATE, "name", dump.string("RESUMED"));
        runningActivity = runningActivity(fragment(false, 0));
        runningService = dump.object(PLAYER);
        destroyedActivity();
    }

    public static Path write(Path folder, Consumer<LeakyApp> bug) {
        return TestAnalyses.write(folder, 34, dump -> {
            var app = new LeakyApp(dump);
            bug.accept(app);
            app.writeActivityThread();
        });
    }

    long runningActivity(long content) {
        long activity = dump.object(SCREEN, "content", content);
        records.add(dump.object(THREAD + "$ActivityClientRecord", "activity", activity));
        return activity;
    }

    public long destroyedActivity() {
        return dump.object(SCREEN, "mDestroyed", 1, "content", dump.bytes(50_000));
    }

    long fragment(boolean isDestroyed, long host) {
        long registry = dump.object(REGISTRY, "state", isDestroyed ? destroyed : resumed);
        return dump.object(SHEET, "mLifecycleRegistry", registry, "host", host);
    }

    /** An anonymous class's instance. */
    public long listener(long outer) {
        return dump.object(SCREEN + "$1", "this$0", outer);
    }

    private void writeActivityThread() {
        long thread = dump.newId();
        dump.root(new GcRoot.StickyClass(
                dump.declare(THREAD, OBJECT, Map.of("sCurrentActivityThread", thread), "mActivities", "mServices")));
        dump.objectAt(thread, THREAD, "mActivities", byToken(records), "mServices", byToken(List.of(runningService)));
    }

    private long byToken(List<Long> values) {
        long[] entries = values.stream()
                .flatMapToLong(value -> LongStream.of(dump.object(OBJECT), value))
                .toArray();
        return dump.object("android.util.ArrayMap", "mArray", dump.array(entries));
    }
}
