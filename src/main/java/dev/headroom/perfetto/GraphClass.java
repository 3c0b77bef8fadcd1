package dev.headroom.perfetto;

import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A class of a heap graph. */
final class GraphClass extends HeapClass {
    private static final int MAX_DEPTH = 500;
    private static final Set<String> PRIMITIVE_ARRAYS =
            Set.of("boolean[]", "char[]", "float[]", "double[]", "byte[]", "short[]", "int[]", "long[]");

    /** What its instances are. */
    final Heap.Kind kind;

    final boolean isString;

    private final Set<String> declaredFields;
    private @Nullable GraphClass superclass;

    GraphClass(int index, String name, Set<String> declaredFields) {
        super(index, name);
        this.declaredFields = declaredFields;
        isString = name.equals("java.lang.String");
        if (name.endsWith("[]")) {
            kind = PRIMITIVE_ARRAYS.contains(name) ? Heap.Kind.PRIMITIVE_ARRAY : Heap.Kind.OBJECT_ARRAY;
        } else {
            kind = Heap.Kind.INSTANCE;
        }
    }

    @Override
    public @Nullable GraphClass superclass() {
        return superclass;
    }

    @Override
    public boolean hasField(String fieldName) {
        return declaredFields.contains(fieldName) || (superclass != null && superclass.hasField(fieldName));
    }

    /** A graph names its classes in any order, so they are linked afterwards. The first link stays. */
    void extend(GraphClass parent) {
        if (superclass == null) {
            superclass = parent;
        }
    }

    /** To be called after linking, and before anything else walks up the links. */
    void checkDepth() {
        int depth = 0;
        for (GraphClass type = superclass; type != null; type = type.superclass) {
            if (++depth > MAX_DEPTH) {
                throw BadDumpException.damaged("a class extends itself, or more than " + MAX_DEPTH + " others");
            }
        }
    }
}
