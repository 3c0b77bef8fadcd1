package dev.headroom.text;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Text written for these tests in the forms that Android and LeakCanary print. */
public final class Samples {
    public static final String ART =
            "Alloc concurrent copying GC freed 3073(270KB) AllocSpace objects, 5(5MB) LOS objects, "
                    + "30% free, 14MB/20MB, paused 1.250ms,80us total 17.953ms";
    public static final String DALVIK = "GC_CONCURRENT freed 2000K, 54% free 2885K/6204K, paused 1ms+4ms, total 38ms";
    public static final String FULL_HEAP =
            "Failed to allocate a 4096 byte allocation with 1024 free bytes and 1024B until OOM, "
                    + "target footprint 268435456, growth limit 268435456";
    public static final String NO_THREAD = "pthread_create (1040KB stack) failed: Try again";
    public static final String NO_LEAKS = "0 APPLICATION LEAKS\n0 LIBRARY LEAKS";

    private Samples() {}

    /** The first line of an OOM's stack. */
    public static String failedAllocation(long bytes) {
        return "java.lang.OutOfMemoryError: Failed to allocate a " + bytes
                + " byte allocation with 8 free bytes and 8B until OOM";
    }

    /** An analysis as Shark itself prints it, with one leak of the app's and one of a library's. */
    public static shark.HeapAnalysisSuccess analysis(String holder, String field, String leaking) {
        var own = new shark.LeakTrace(
                shark.LeakTrace.GcRootType.STICKY_CLASS,
                List.of(
                        step("com.example.Registry", "NOT_LEAKING", "STATIC_FIELD", "INSTANCE"),
                        step(holder, "NOT_LEAKING", "INSTANCE_FIELD", field),
                        step("java.util.HashMap", "UNKNOWN", "ARRAY_ENTRY", "\"a key.with dots\""),
                        step("java.lang.Object[]", "UNKNOWN", "ARRAY_ENTRY", "3"),
                        step("java.lang.Thread", "UNKNOWN", "LOCAL", ""),
                        step("android.widget.Button", "LEAKING", "INSTANCE_FIELD", "mContext")),
                object(leaking, "LEAKING"));
        var library = new shark.LeakTrace(
                shark.LeakTrace.GcRootType.JNI_GLOBAL,
                List.of(step(holder, "UNKNOWN", "INSTANCE_FIELD", field)),
                object(leaking, "LEAKING"));
        return new shark.HeapAnalysisSuccess(
                new File("dump.hprof"),
                1,
                2,
                3,
                Map.of("LeakCanary version", "2.14"),
                List.of(new shark.ApplicationLeak(List.of(own, own))),
                List.of(new shark.LibraryLeak(
                        List.of(library),
                        new shark.ReferencePattern.InstanceFieldPattern(holder, field),
                        "It is known.")),
                List.of(object("com.example.Lost", "LEAKING")));
    }

    public static String analysis() {
        return analysis("com.example.Shop", "carts", "com.example.CartActivity").toString();
    }

    private static shark.LeakTraceReference step(String className, String status, String type, String name) {
        return new shark.LeakTraceReference(
                object(className, status), shark.LeakTraceReference.ReferenceType.valueOf(type), className, name);
    }

    private static shark.LeakTraceObject object(String className, String status) {
        return new shark.LeakTraceObject(
                className.endsWith("]")
                        ? shark.LeakTraceObject.ObjectType.ARRAY
                        : shark.LeakTraceObject.ObjectType.INSTANCE,
                className,
                Set.of("mBase instance of " + className),
                shark.LeakTraceObject.LeakingStatus.valueOf(status),
                "a reason",
                1500,
                12);
    }
}
