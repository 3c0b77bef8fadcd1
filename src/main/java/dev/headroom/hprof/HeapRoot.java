package dev.headroom.hprof;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A GC root.
 *
 * @param thread the serial number of its thread, for a thread or one of its local variables
 */
record HeapRoot(Kind kind, long id, int thread) {
    /** The first nine are those that LeakCanary starts from, in its words. */
    enum Kind {
        JNI_GLOBAL(0x01, 2, 0, "Global variable in native code"),
        JNI_LOCAL(0x02, 1, 2, "Local variable in native code"),
        JAVA_FRAME(0x03, 1, 2, "Java local variable"),
        NATIVE_STACK(0x04, 1, 1, "Input or output parameters in native code"),
        STICKY_CLASS(0x05, 1, 0, "System class"),
        THREAD_BLOCK(0x06, 1, 1, "Thread block"),
        MONITOR_USED(0x07, 1, 0, "Monitor"),
        THREAD_OBJECT(0x08, 1, 2, "Thread object"),
        JNI_MONITOR(0x8e, 1, 2, "Root JNI monitor"),
        INTERNED_STRING(0x89, 1, 0, "Interned string"),
        FINALIZING(0x8a, 1, 0, "Finalizer queue"),
        DEBUGGER(0x8b, 1, 0, "Debugger"),
        REFERENCE_CLEANUP(0x8c, 1, 0, "Reference cleanup"),
        VM_INTERNAL(0x8d, 1, 0, "Internal to the runtime"),
        UNKNOWN(0xff, 1, 0, "Unknown"),
        /** Dalvik's mark on garbage. It holds nothing. */
        UNREACHABLE(0x90, 1, 0, "Unreachable");

        private static final List<Kind> ALL = List.of(values());

        private final int tag;
        private final int ids;
        private final int ints;
        final String description;

        Kind(int tag, int ids, int ints, String description) {
            this.tag = tag;
            this.ids = ids;
            this.ints = ints;
            this.description = description;
        }

        static @Nullable Kind of(int tag) {
            for (Kind kind : ALL) {
                if (kind.tag == tag) {
                    return kind;
                }
            }
            return null;
        }

        int recordSize(int idSize) {
            return ids * idSize + ints * Integer.BYTES;
        }

        boolean knownToShark() {
            return compareTo(JNI_MONITOR) <= 0;
        }
    }
}
