package dev.headroom.heap;

/** Which references keep an object alive. Weak ones do not, nor do some that the runtime keeps for itself. */
public interface ReferenceRules {
    /** Whether an instance of the class keeps alive what this field, declared or inherited, refers to. */
    boolean isStrong(HeapClass type, Heap.FieldName field);

    /** Whether the local variables of this thread are too short-lived to be blamed for holding anything. */
    boolean ignoresLocalsOf(String threadName);
}
