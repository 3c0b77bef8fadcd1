package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.LongCursor;
import com.google.protobuf.CodedInputStream;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.HeapRoot.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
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

    private final List<HeapRoot> roots = new ArrayList<>();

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
            roots.add(new HeapRoot(kind, id.value, kind == Kind.JAVA_FRAME ? HeapRoot.UNKNOWN_THREAD : 0));
        }
    }

    /**
     * The stated roots, and the objects of the zygote and the boot image, which are never collected. Local variables
     * come thread by thread, in an order that is chance. They are sorted, so that like heaps get like paths.
     */
    List<HeapRoot> complete(GraphObjects objects, List<GraphClass> classes) {
        roots.removeIf(root -> objects.numbers.find(root.id()) == Heap.NONE);
        roots.sort(Comparator.comparing(root -> root.kind() == Kind.JAVA_FRAME
                ? classes.get(objects.classIndex(objects.numbers.find(root.id()))).name
                : ""));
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
