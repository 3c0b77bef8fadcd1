package dev.headroom.shark;

import dev.headroom.heap.HeapClass;
import org.jspecify.annotations.Nullable;
import shark.LibraryLeakReferenceMatcher;
import shark.internal.ReferenceLocationType;

/**
 * A way in which the objects of a class hold others, as a trace shows it.
 *
 * @param name null for the entries of an array or a list, which go by their index
 * @param lastResort whether a path takes it only if there is no other way
 * @param knownLeak the library's leak that it is part of, if any
 */
record Link(
        HeapClass owner,
        ReferenceLocationType location,
        @Nullable String name,
        boolean lastResort,
        @Nullable LibraryLeakReferenceMatcher knownLeak) {

    /** Is told of one reference after another. The held object is {@code Heap.NONE} where there is none. */
    interface Visitor {
        void visit(int held, Link link, int index);

        /** Has a search come back one step later, and then list the complement of the holder's number. */
        default void listAgainLater() {}
    }

    /** Lists some of the references of the objects of one class. */
    interface Lister {
        void list(int holder, Visitor visitor);
    }

    static Link entry(HeapClass owner, @Nullable String name) {
        return new Link(owner, ReferenceLocationType.ARRAY_ENTRY, name, false, null);
    }
}
