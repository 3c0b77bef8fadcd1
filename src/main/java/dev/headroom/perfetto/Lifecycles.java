package dev.headroom.perfetto;

import static dev.headroom.heap.Heap.NONE;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import dev.headroom.art.Containers;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.HeapRoot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tells whether an Activity, a Service or a Fragment has ended. A graph has no flag like {@code mDestroyed}, but
 * Android lists the components that it runs, and a Fragment's state is a reference to a constant.
 */
final class Lifecycles {
    static final String ACTIVITY = "android.app.Activity";
    static final String SERVICE = "android.app.Service";
    static final String ACTIVITY_THREAD = "android.app.ActivityThread";
    private static final String FRAGMENT = "androidx.fragment.app.Fragment";
    private static final List<String> OLD_FRAGMENTS =
            List.of("android.app.Fragment", "android.support.v4.app.Fragment");

    private final PerfettoHeap heap;
    private final int destroyedState;
    private final boolean listsActivities;
    private final boolean listsServices;
    private final IntHashSet running = new IntHashSet();

    Lifecycles(PerfettoHeap heap) {
        this.heap = heap;
        destroyedState = heap.staticReference("androidx.lifecycle.Lifecycle$State", "DESTROYED");
        int thread = heap.staticReference(ACTIVITY_THREAD, "sCurrentActivityThread");
        int activities = heap.reference(thread, "mActivities");
        int services = heap.reference(thread, "mServices");
        listsActivities = activities != NONE;
        listsServices = services != NONE;
        for (int record : contentsOf(activities)) {
            running.add(heap.reference(record, "activity"));
        }
        running.addAll(contentsOf(services));
        addStarting(ACTIVITY, ACTIVITY_THREAD + "$ActivityClientRecord");
        addStarting(SERVICE, ACTIVITY_THREAD + "$CreateServiceData");
    }

    /** The components that have ended, garbage included. */
    int[] ended() {
        return Arrays.stream(heap.instances(Lifecycles::isComponent))
                .filter(object -> of(object).isLeaking())
                .toArray();
    }

    /** Says which components there are that it cannot judge. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if ((!listsActivities && hasAny(ACTIVITY)) || (!listsServices && hasAny(SERVICE))) {
            notes.add("This graph lacks ActivityThread's lists of running Activities or Services, so leaks of those"
                    + " are not found.");
        }
        if (destroyedState == NONE && hasAny(FRAGMENT)) {
            notes.add("This graph lacks Lifecycle.State.DESTROYED, so leaks of AndroidX Fragments may be missing. An"
                    + " obfuscated app needs its mapping.");
        }
        return notes;
    }

    /** Unknown for an object that is no component, and for {@code NONE}. */
    Verdict of(int object) {
        if (listsActivities && heap.isInstance(object, ACTIVITY)) {
            if (isNull(object, "mInstrumentation")) {
                return Verdict.alive("Android has not started this Activity");
            }
            return running.contains(object)
                    ? Verdict.alive("Activity held by ActivityThread")
                    : Verdict.leaking("Activity not held by ActivityThread");
        }
        if (listsServices && heap.isInstance(object, SERVICE)) {
            return running.contains(object)
                    ? Verdict.alive("Service held by ActivityThread")
                    : Verdict.leaking("Service not held by ActivityThread");
        }
        if (heap.isInstance(object, FRAGMENT)) {
            return ofFragment(object);
        }
        if (OLD_FRAGMENTS.stream().anyMatch(name -> heap.isInstance(object, name))
                && heap.type(object).hasField("mFragmentManager")) {
            return heap.reference(object, "mFragmentManager") == NONE
                    ? Verdict.leaking("Fragment#mFragmentManager is null")
                    : Verdict.alive("Fragment#mFragmentManager is not null");
        }
        return Verdict.UNKNOWN;
    }

    /** By the state of a {@code LifecycleRegistry}, whose field was renamed when it was rewritten in Kotlin. */
    Verdict ofRegistry(int registry) {
        int state = Math.max(heap.reference(registry, "state"), heap.reference(registry, "mState"));
        if (state == NONE || destroyedState == NONE) {
            return Verdict.UNKNOWN;
        }
        return state == destroyedState
                ? Verdict.leaking("its lifecycle's state is DESTROYED")
                : Verdict.alive("its lifecycle's state is not DESTROYED");
    }

    /**
     * A Fragment that is removed gets a fresh lifecycle, so that it can be added again. Only its former id then tells
     * it from one that was never added.
     */
    private Verdict ofFragment(int fragment) {
        if (heap.reference(fragment, "mPreviousWho") != NONE && isNull(fragment, "mFragmentManager")) {
            return Verdict.leaking("Fragment was destroyed and removed from its FragmentManager");
        }
        return ofRegistry(heap.reference(fragment, "mLifecycleRegistry"));
    }

    /** A field that R8 has renamed is missing too, and says nothing. */
    private boolean isNull(int object, String fieldName) {
        return heap.type(object).hasField(fieldName) && heap.reference(object, fieldName) == NONE;
    }

    private static boolean isComponent(HeapClass type) {
        return type.isA(name ->
                name.equals(ACTIVITY) || name.equals(SERVICE) || name.equals(FRAGMENT) || OLD_FRAGMENTS.contains(name));
    }

    private boolean hasAny(String className) {
        return heap.instances(type -> type.isA(className)).length > 0;
    }

    /**
     * Android may list a component only after its {@code onCreate}, where a heap often runs out. Until then the main
     * thread has it in a local variable, and the order to start it in another.
     */
    private void addStarting(String component, String order) {
        int[] locals = heap.roots().stream()
                .filter(root -> root.kind() == HeapRoot.Kind.JAVA_FRAME)
                .mapToInt(root -> heap.find(root.id()))
                .toArray();
        if (Arrays.stream(locals).anyMatch(local -> heap.isInstance(local, order))) {
            Arrays.stream(locals)
                    .filter(local -> heap.isInstance(local, component))
                    .forEach(running::add);
        }
    }

    /** The keys and values of a map of any kind. */
    private int[] contentsOf(int map) {
        var contents = new IntArrayList();
        var seen = new IntHashSet();
        var pending = IntArrayList.from(heap.targets(map));
        while (!pending.isEmpty()) {
            int object = pending.removeLast();
            if (!Containers.passesLeaksOn(heap.type(object).name)) {
                contents.add(object);
            } else if (seen.add(object)) {
                pending.add(heap.targets(object));
            }
        }
        return contents.toArray();
    }
}
