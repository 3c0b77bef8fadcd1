package dev.headroom.hprof;

import static dev.headroom.hprof.AndroidDump.OBJECT;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import shark.GcRoot;

/** Simulated objects of the classes that Shark steps over or judges, beyond those of {@link AndroidDump}. */
final class RandomPlatformObjects {
    private static final String RECORD = "android.app.ActivityThread$ActivityClientRecord";
    private static final String SAFE_MAP = "androidx.arch.core.internal.SafeIterableMap";
    private static final String CONCURRENT_MAP = "java.util.concurrent.ConcurrentHashMap";
    private static final String COPIED_LIST = "java.util.concurrent.CopyOnWriteArrayList";
    private static final String DECOR_CONTEXT = "com.android.internal.policy.DecorContext";
    private static final String LAYOUT = "android.view.WindowManager$LayoutParams";

    private final AndroidDump dump;
    private final SplittableRandom random;
    private final LongSupplier nodes;

    RandomPlatformObjects(AndroidDump dump, SplittableRandom random, LongSupplier nodes) {
        this.dump = dump;
        this.random = random;
        this.nodes = nodes;
        dump.type("java.util.LinkedList", OBJECT, "first");
        dump.type("java.util.LinkedList$Node", OBJECT, "item", "next");
        dump.type("java.util.HashSet", OBJECT, "map");
        dump.type(CONCURRENT_MAP, OBJECT, "table");
        dump.type(CONCURRENT_MAP + "$Node", OBJECT, "key", "val", "next");
        dump.type(COPIED_LIST, OBJECT, "array");
        dump.type("com.example.OwnList", "java.util.ArrayList");
        dump.type("android.util.ArraySet", OBJECT, "mArray");
        dump.type("android.util.ArrayMap", OBJECT, "mArray");
        dump.type(SAFE_MAP, OBJECT, "mStart");
        dump.type(SAFE_MAP + "$Entry", OBJECT, "mKey", "mValue", "mNext");
        dump.type(RECORD, OBJECT, "activity", "nextIdle");
        dump.type("android.app.Service", "android.content.ContextWrapper", "content");
        dump.type("android.app.ContextImpl", "android.content.Context", "mOuterContext");
        dump.type("android.view.Window", OBJECT, "mContext", "boolean mDestroyed");
        dump.type(DECOR_CONTEXT, "android.content.ContextWrapper", "mPhoneWindow");
        dump.type(LAYOUT, OBJECT, "mTitle", "int type");
        dump.type("android.view.ViewRootImpl", OBJECT, "mView", "mContext", "mWindowAttributes");
        dump.type("android.widget.Editor", OBJECT, "mTextView");
        dump.type("android.widget.Toast", OBJECT, "mTN");
        dump.type("android.widget.Toast$TN", OBJECT, "mWM", "mView");
        dump.type("androidx.compose.runtime.Recomposer", OBJECT, "_state", "content");
        dump.type("kotlinx.coroutines.flow.StateFlowImpl", OBJECT, "_state");
    }

    /** Writes the ActivityThread, with a running service and a list of new activities. */
    void activityThread() {
        long thread = dump.newId();
        String type = "android.app.ActivityThread";
        dump.root(new GcRoot.StickyClass(
                dump.declare(type, OBJECT, Map.of("sCurrentActivityThread", thread), "mServices", "mNewActivities")));
        long services = dump.object("android.util.ArrayMap", "mArray", dump.array(0, service()));
        long last = dump.object(RECORD, "activity", activity());
        long first = dump.object(RECORD, "activity", activity(), "nextIdle", last);
        dump.objectAt(thread, type, "mServices", services, "mNewActivities", random.nextBoolean() ? first : 0);
    }

    long collection() {
        return switch (random.nextInt(7)) {
            case 0 -> dump.object("java.util.LinkedList", "first", listNode(listNode(listNode(0))));
            case 1 -> dump.object("java.util.HashSet", "map", dump.map(node(), 0, node(), node(), node(), 0));
            case 2 -> dump.object(CONCURRENT_MAP, "table", dump.array(0, mapNode(mapNode(0)), mapNode(0)));
            case 3 -> dump.object(COPIED_LIST, "array", dump.array(node(), 0, node()));
            case 4 -> dump.object("com.example.OwnList", "elementData", dump.array(0, node()), "size", 2);
            case 5 -> dump.object("android.util.ArraySet", "mArray", dump.array(node(), node(), 0));
            default -> dump.object(SAFE_MAP, "mStart", safeEntry(safeEntry(0)));
        };
    }

    long judged() {
        return switch (random.nextInt(9)) {
            case 0 -> service();
            case 1 -> dump.object("android.app.ContextImpl", "mOuterContext", activity());
            case 2 -> dump.object(DECOR_CONTEXT, "mBase", service(), "mPhoneWindow", window());
            case 3 -> view(view(viewRoot()));
            case 4 -> dump.object("android.widget.Editor", "mTextView", view(0));
            case 5 -> dump.object("android.widget.Toast", "mTN", toastState());
            case 6 -> dump.androidxFragment(random.nextBoolean() ? "DESTROYED" : "RESUMED", node());
            case 7 -> recomposer(random.nextBoolean() ? "ShutDown" : "Idle");
            default -> viewRoot();
        };
    }

    private long node() {
        return nodes.getAsLong();
    }

    private long nodeOrNull() {
        return random.nextBoolean() ? node() : 0;
    }

    private long listNode(long next) {
        return dump.object("java.util.LinkedList$Node", "item", nodeOrNull(), "next", next);
    }

    private long mapNode(long next) {
        return dump.object(CONCURRENT_MAP + "$Node", "key", node(), "val", node(), "next", next);
    }

    private long safeEntry(long next) {
        return dump.object(SAFE_MAP + "$Entry", "mKey", node(), "mValue", node(), "mNext", next);
    }

    private long service() {
        return dump.object("android.app.Service", "content", nodeOrNull());
    }

    private long activity() {
        return dump.object(AndroidDump.ACTIVITY, "mDestroyed", random.nextInt(2), "content", nodeOrNull());
    }

    private long window() {
        return dump.object("android.view.Window", "mContext", activity(), "mDestroyed", random.nextInt(2));
    }

    private long view(long parent) {
        long context = dump.object("android.content.ContextWrapper", "mBase", activity());
        return dump.object(
                "android.view.View",
                "mParent",
                parent,
                "mContext",
                context,
                "mAttachInfo",
                nodeOrNull(),
                "mWindowAttachCount",
                1);
    }

    private long viewRoot() {
        long layout = dump.object(LAYOUT, "mTitle", dump.string("title"));
        return dump.object(
                "android.view.ViewRootImpl",
                "mView",
                nodeOrNull(),
                "mContext",
                activity(),
                "mWindowAttributes",
                layout);
    }

    private long toastState() {
        return dump.object("android.widget.Toast$TN", "mWM", node(), "mView", nodeOrNull());
    }

    private long recomposer(String state) {
        long constant = dump.object("java.lang.Enum", "name", dump.string(state));
        long flow = dump.object("kotlinx.coroutines.flow.StateFlowImpl", "_state", constant);
        return dump.object("androidx.compose.runtime.Recomposer", "_state", flow, "content", node());
    }
}
