package dev.headroom.hprof;

import dev.headroom.heap.HeapRoot.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a root's record: so many ids, of which the first is the held object's, and then so many ints.
 *
 * @param kind null for Dalvik's mark on garbage, which holds nothing
 */
record RootRecord(@Nullable Kind kind, int ids, int ints) {
    /** Null if no root has this tag. */
    static @Nullable RootRecord of(int tag) {
        return switch (tag) {
            case 0x01 -> new RootRecord(Kind.JNI_GLOBAL, 2, 0);
            case 0x02 -> new RootRecord(Kind.JNI_LOCAL, 1, 2);
            case 0x03 -> new RootRecord(Kind.JAVA_FRAME, 1, 2);
            case 0x04 -> new RootRecord(Kind.NATIVE_STACK, 1, 1);
            case 0x05 -> new RootRecord(Kind.STICKY_CLASS, 1, 0);
            case 0x06 -> new RootRecord(Kind.THREAD_BLOCK, 1, 1);
            case 0x07 -> new RootRecord(Kind.MONITOR_USED, 1, 0);
            case 0x08 -> new RootRecord(Kind.THREAD_OBJECT, 1, 2);
            case 0x89 -> new RootRecord(Kind.INTERNED_STRING, 1, 0);
            case 0x8a -> new RootRecord(Kind.FINALIZING, 1, 0);
            case 0x8b -> new RootRecord(Kind.DEBUGGER, 1, 0);
            case 0x8c -> new RootRecord(Kind.REFERENCE_CLEANUP, 1, 0);
            case 0x8d -> new RootRecord(Kind.VM_INTERNAL, 1, 0);
            case 0x8e -> new RootRecord(Kind.JNI_MONITOR, 1, 2);
            case 0x90 -> new RootRecord(null, 1, 0);
            case 0xff -> new RootRecord(Kind.UNKNOWN, 1, 0);
            default -> null;
        };
    }

    int size(int idSize) {
        return ids * idSize + ints * Integer.BYTES;
    }
}
