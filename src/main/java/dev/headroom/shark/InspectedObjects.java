package dev.headroom.shark;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofHeap;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;

/** What Shark 2.14's filters and inspectors read when they judge an object: its Contexts, and a few more fields. */
final class InspectedObjects {
    private static final Map<String, Set<String>> FOLLOWED_FIELDS = Map.ofEntries(
            Map.entry("android.app.ActivityThread", Set.of("mServices")),
            Map.entry("android.os.Looper", Set.of("mThread")),
            Map.entry("android.os.Message", Set.of("obj", "callback", "target")),
            Map.entry("android.util.ArrayMap", Set.of("mArray")),
            Map.entry("android.view.View", Set.of("mParent")),
            Map.entry("android.view.ViewRootImpl", Set.of("mWindowAttributes")),
            Map.entry("android.view.WindowManager$LayoutParams", Set.of("mTitle")),
            Map.entry("android.widget.Editor", Set.of("mTextView")),
            Map.entry("android.widget.Toast", Set.of("mTN")),
            Map.entry("androidx.compose.runtime.Recomposer", Set.of("_state")),
            Map.entry("androidx.fragment.app.Fragment", Set.of("mLifecycleRegistry")),
            Map.entry("androidx.lifecycle.LifecycleRegistry", Set.of("state", "mState")),
            Map.entry("com.android.internal.policy.DecorContext", Set.of("mPhoneWindow")),
            Map.entry("com.squareup.leakcanary.KeyedWeakReference", Set.of("key")),
            Map.entry("java.lang.Enum", Set.of("name")),
            Map.entry("java.lang.String", Set.of("value")),
            Map.entry("java.lang.Thread", Set.of("name")),
            Map.entry("java.lang.ref.Reference", Set.of("referent")),
            Map.entry("kotlinx.coroutines.flow.StateFlowImpl", Set.of("_state")),
            Map.entry("leakcanary.KeyedWeakReference", Set.of("key")));

    private InspectedObjects() {}

    /** These objects, the ActivityThread that knows the running services, and all that is read from any of them. */
    static BitSet around(HprofHeap heap, BitSet judged) {
        var found = (BitSet) judged.clone();
        int activityThread = heap.staticReference("android.app.ActivityThread", "sCurrentActivityThread");
        if (activityThread != Heap.NONE) {
            found.set(activityThread);
        }
        var pending = IntArrayList.from(found.stream().toArray());
        while (!pending.isEmpty()) {
            int object = pending.removeLast();
            if (heap.kind(object) != Heap.Kind.INSTANCE) {
                continue;
            }
            HprofClass type = heap.type(object);
            for (Field field : type.fields()) {
                int held =
                        field.isReference() ? heap.referenceAt(heap.contentStart(object) + field.offset()) : Heap.NONE;
                if (held != Heap.NONE
                        && !found.get(held)
                        && (isFollowed(field) || heap.isInstance(held, "android.content.Context"))) {
                    found.set(held);
                    pending.add(held);
                }
            }
        }
        return found;
    }

    private static boolean isFollowed(Field field) {
        return FOLLOWED_FIELDS.getOrDefault(field.owner(), Set.of()).contains(field.name());
    }
}
