package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import shark.GcRoot;
import shark.HprofVersion;

/** A simulated Android process: the platform's classes, with the fields that an analysis reads. */
public final class AndroidDump extends DumpWriter {
    public static final String OBJECT = "java.lang.Object";
    public static final String ACTIVITY = "com.example.FeedActivity";
    public static final String NODE = "com.example.Node";

    private static final String REGISTRY = "libcore.util.NativeAllocationRegistry";

    private final int apiLevel;
    private int threads;
    private Map<String, Long> lifecycleStates = Map.of();

    public AndroidDump(Path file, int apiLevel) {
        this(file, apiLevel, 4, 0x12c00000);
    }

    public AndroidDump(Path file, int apiLevel, int idSize, long firstId) {
        super(file, HprofVersion.ANDROID, idSize, firstId);
        this.apiLevel = apiLevel;
        type(OBJECT, null, "shadow$_klass_", "int shadow$_monitor_");
        type("java.lang.Object[]", OBJECT);
        type("java.lang.String", OBJECT, "int count", "value");
        type("java.lang.Enum", OBJECT, "name");
        type("java.lang.Thread", OBJECT, "name");
        type("java.lang.ref.Reference", OBJECT, "referent");
        type("java.lang.ref.WeakReference", "java.lang.ref.Reference");
        type("java.lang.ref.PhantomReference", "java.lang.ref.Reference");
        type("sun.misc.Cleaner", "java.lang.ref.PhantomReference", "thunk", "next");
        type(REGISTRY, OBJECT, "long size");
        type(REGISTRY + "$CleanerThunk", OBJECT, "this$0");
        type("leakcanary.KeyedWeakReference", "java.lang.ref.WeakReference", "key", "description");
        type("java.util.ArrayList", OBJECT, "elementData", "int size");
        type("java.util.HashMap", OBJECT, "table", "int loadFactor");
        type("java.util.HashMap$Node", OBJECT, "key", "value", "next");
        type("android.content.Context", OBJECT);
        type("android.content.ContextWrapper", "android.content.Context", "mBase");
        type("android.app.Activity", "android.content.ContextWrapper", "boolean mDestroyed");
        type("android.app.Fragment", OBJECT, "mFragmentManager", "mTag");
        type("android.view.View", OBJECT, "mParent", "mContext", "mAttachInfo", "int mWindowAttachCount");
        type(
                "android.animation.ValueAnimator",
                OBJECT,
                "boolean mInitialized",
                "boolean mStarted",
                "boolean mRunning",
                "boolean mAnimationEndRequested",
                "long mDuration",
                "long mStartDelay",
                "int mRepeatCount",
                "int mRepeatMode");
        type(
                "android.animation.ObjectAnimator",
                "android.animation.ValueAnimator",
                "mTarget",
                "mPropertyName",
                "mProperty");
        type("android.os.Message", OBJECT, "next", "obj", "callback", "target", "int what", "long when");
        type("android.os.MessageQueue", OBJECT, "mMessages", "boolean mQuitting");
        type(
                "android.graphics.Bitmap",
                OBJECT,
                "int mWidth",
                "int mHeight",
                "boolean mRecycled",
                apiLevel < 26 ? "mBuffer" : "long mNativePtr");
        type("android.util.LruCache", OBJECT, "map", "int size", "int maxSize");
        type(ACTIVITY, "android.app.Activity", "content");
        type(NODE, OBJECT, "next", "other");
        statics("android.os.Build", Map.of("MANUFACTURER", string("Acme"), "ID", string("AB1C")));
        statics("android.os.Build$VERSION", Map.of("SDK_INT", apiLevel));
    }

    /** Compressed to a byte a character from API 26 on. */
    public long string(String text) {
        return object(
                "java.lang.String",
                "count",
                text.length(),
                "value",
                apiLevel < 26 ? chars(text) : bytes(text.getBytes(UTF_8)));
    }

    public long destroyedActivity(long content) {
        return object(ACTIVITY, "mDestroyed", 1, "content", content);
    }

    /** The state is one of {@code Lifecycle.State}'s, whose class is declared with the first fragment. */
    public long androidxFragment(String state, long content) {
        String stateType = "androidx.lifecycle.Lifecycle$State";
        if (lifecycleStates.isEmpty()) {
            lifecycleStates = Map.of("DESTROYED", newId(), "RESUMED", newId());
            declare(stateType, "java.lang.Enum", lifecycleStates);
            new TreeMap<>(lifecycleStates).forEach((name, id) -> objectAt(id, stateType, "name", string(name)));
            type("androidx.lifecycle.LifecycleRegistry", OBJECT, "state");
            type("androidx.fragment.app.Fragment", OBJECT, "mLifecycleRegistry", "content");
        }
        long registry = object("androidx.lifecycle.LifecycleRegistry", "state", lifecycleStates.get(state));
        return object("androidx.fragment.app.Fragment", "mLifecycleRegistry", registry, "content", content);
    }

    public long watch(long object, String description) {
        root(new GcRoot.JniGlobal(
                object(
                        "leakcanary.KeyedWeakReference",
                        "referent",
                        object,
                        "key",
                        string("secret-key"),
                        "description",
                        string(description)),
                0));
        return object;
    }

    public long thread(String name, long... locals) {
        long thread = object("java.lang.Thread", "name", string(name));
        root(new GcRoot.ThreadObject(thread, ++threads, 0));
        for (long local : locals) {
            root(new GcRoot.JavaFrame(local, threads, 0));
        }
        return thread;
    }

    public long[] byteArrays(int count, int length) {
        return LongStream.generate(() -> bytes(length)).limit(count).toArray();
    }

    public long list(long... elements) {
        return object("java.util.ArrayList", "elementData", array(elements), "size", elements.length);
    }

    /** Two entries a bucket. */
    public long map(long... keysAndValues) {
        long[] table = new long[keysAndValues.length / 4 + 1];
        for (int i = 0; i < keysAndValues.length; i += 2) {
            table[i / 4] = object(
                    "java.util.HashMap$Node",
                    "key",
                    keysAndValues[i],
                    "value",
                    keysAndValues[i + 1],
                    "next",
                    table[i / 4]);
        }
        return object("java.util.HashMap", "table", array(table));
    }

    public long bitmap(int width, int height, int colour) {
        int size = 4 * width * height;
        if (apiLevel < 26) {
            byte[] pixels = new byte[size];
            Arrays.fill(pixels, (byte) colour);
            return object("android.graphics.Bitmap", "mWidth", width, "mHeight", height, "mBuffer", bytes(pixels));
        }
        // Its id serves as its native address.
        long bitmap = newId();
        objectAt(bitmap, "android.graphics.Bitmap", "mWidth", width, "mHeight", height, "mNativePtr", bitmap);
        object(
                "sun.misc.Cleaner",
                "referent",
                bitmap,
                "thunk",
                object(REGISTRY + "$CleanerThunk", "this$0", object(REGISTRY, "size", size)));
        return bitmap;
    }

    /** Returns the first of so many nodes, each held by the one before. The last holds {@code end}. */
    public long chain(int length, long end) {
        long next = end;
        for (int i = 0; i < length; i++) {
            next = object(NODE, "next", next);
        }
        return next;
    }
}
