package dev.headroom.heap;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.procedures.IntLongProcedure;

/** The native memory that Android frees with an object, as it is registered with NativeAllocationRegistry. */
public final class NativeSizes {
    private static final String REGISTRY = "libcore.util.NativeAllocationRegistry";

    /** Keeps sums from overflowing. No device has as much. */
    private static final long MAX_BYTES = 1L << 36;

    private final IntLongHashMap sizes = new IntLongHashMap();

    public NativeSizes(Heap heap) {
        for (int cleaner : heap.instances(type -> type.name.equals("sun.misc.Cleaner"))) {
            int owner = heap.reference(cleaner, "referent");
            int thunk = heap.reference(cleaner, "thunk");
            // A cleaner that has run links to itself, and its memory is freed.
            boolean pending = heap.reference(cleaner, "next") != cleaner;
            if (pending && owner != Heap.NONE && heap.isInstance(thunk, REGISTRY + "$CleanerThunk")) {
                Long size = heap.number(heap.reference(thunk, "this$0"), "size");
                if (size != null && size > 0 && size < MAX_BYTES) {
                    sizes.addTo(owner, size);
                }
            }
        }
    }

    long of(int object) {
        return sizes.get(object);
    }

    void forEach(IntLongProcedure action) {
        sizes.forEach(action);
    }
}
