package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.LongCursor;
import com.google.protobuf.CodedInputStream;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.HeapRoot.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Collects a graph's GC roots. */
final class GraphRoots {
    /** By their number in Perfetto's schema. */
    private static final List<Kind> KINDS = List.of(
            Kind.UNKNOWN,
            Kind.JNI_GLOBAL,
            Kind.JNI_LOCAL,
            Kind.JAVA_FRAME,
            Kind.NATIVE_STACK,
            Kind.STICKY_CLASS,
            Kind.THREAD_BLOCK,
            Kind.MONITOR_USED,
            Kind.THREAD_OBJECT,
            Kind.INTERNED_STRING,
            Kind.FINALIZING,
            Kind.DEBUGGER,
            Kind.REFERENCE_CLEANUP,
            Kind.VM_INTERNAL,
            Kind.JNI_MONITOR);

    /**
     * A graph does not say whose a local variable is. All are given to a thread whose object is missing, so that they
     * hold only what nothing else does, like the main thread's in an hprof.
     */
    private static final int UNKNOWN_THREAD = -1;

    private final List<HeapRoot> roots = new ArrayList<>(List.of(new HeapRoot(Kind.THREAD_OBJECT, 0, UNKNOWN_THREAD)));

    void read(CodedInputStream in) throws IOException {
        var ids = new LongArrayList();
        int number = 0;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case 1 << 3 | NUMBER, 1 << 3 | BYTES -> Wire.addNumbers(in, tag, ids);
                case 2 << 3 | NUMBER -> number = in.readEnum();
                default -> in.skipField(tag);
            }
        }
        Kind kind = number >= 0 && number < KINDS.size() ? KINDS.get(number) : Kind.UNKNOWN;
        for (LongCursor id : ids) {
            roots.add(new HeapRoot(kind, id.value, kind == Kind.JAVA_FRAME ? UNKNOWN_THREAD : 0));
        }
    }

    /** The stated roots, and the objects of the zygote and the boot image, which are never collected. */
    List<HeapRoot> withPreloaded(GraphObjects objects) {
        for (BitSet area : List.of(objects.inImage, objects.inZygote)) {
            area.stream()
                    .forEach(object -> roots.add(new HeapRoot(
                            objects.classObjects.get(object) ? Kind.STICKY_CLASS : Kind.VM_INTERNAL,
                            objects.numbers.id(object),
                            0)));
        }
        return roots;
    }
}
