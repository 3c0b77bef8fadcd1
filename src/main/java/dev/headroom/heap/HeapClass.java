package dev.headroom.heap;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A class of a dump, named as in the source code. A format's reader adds where its instances keep their values. */
public abstract class HeapClass {
    /** Its place in {@link Heap#classes}. */
    public final int index;

    public final String name;

    protected HeapClass(int index, String name) {
        this.index = index;
        this.name = name;
    }

    public abstract @Nullable HeapClass superclass();

    /** Whether it declares or inherits the field. */
    public abstract boolean hasField(String fieldName);

    public final boolean isA(String className) {
        return isA(className::equals);
    }

    /** Whether its name or a superclass's passes. */
    public final boolean isA(Predicate<String> className) {
        for (HeapClass type = this; type != null; type = type.superclass()) {
            if (className.test(type.name)) {
                return true;
            }
        }
        return false;
    }
}
