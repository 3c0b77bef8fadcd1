package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a dump, whatever its format. A heap has tens of millions of them, so an object is no Java object
 * here, but a number from 0 to {@link #count}, and what is known about all of them is kept in arrays.
 */
public interface Heap {
    /** A null reference, or one to an object that the dump lacks. */
    int NONE = -1;

    /** What an object is. */
    enum Kind {
        CLASS,
        INSTANCE,
        OBJECT_ARRAY,
        PRIMITIVE_ARRAY
    }

    /** Where ART keeps an object: with those of the boot image, those that all apps inherit, or the app's own. */
    enum Area {
        IMAGE,
        ZYGOTE,
        APP
    }

    /** A field, and the class that declares it. */
    interface FieldName {
        String owner();

        String name();
    }

    /** Reads the references of one object after another. */
    interface ReferenceReader {
        /** Appends the objects that this one holds, leaving out {@link #NONE}. */
        void addTargets(int object, IntArrayList targets);
    }

    int count();

    /** Each at the place that its {@link HeapClass#index} gives. */
    List<? extends HeapClass> classes();

    List<HeapRoot> roots();

    /** Null for a desktop JVM, and where the dump does not tell. */
    @Nullable
    AndroidBuild build();

    boolean isAndroid();

    /** Whether its arrays hold zeros in place of what the app had in them. */
    default boolean isBlanked() {
        return false;
    }

    /** What the dump lacks, and what of it is not counted. */
    List<String> notes();

    /** The object that has this id in the dump, or {@link #NONE}. */
    int find(long id);

    Kind kind(int object);

    /** The object's class or, if it is a class, itself. */
    HeapClass type(int object);

    /** The bytes of the object alone. */
    int size(int object);

    Area area(int object);

    /** The instances of the classes that pass, in ascending order. */
    int[] instances(Predicate<HeapClass> test);

    /** A reader of array entries, static fields, and those fields of instances that the rules call strong. */
    ReferenceReader references(ReferenceRules rules);

    /** What an instance's field holds. It is {@link #NONE} also if the object is, or has no such field. */
    int reference(int object, String fieldName);

    /** What a static field holds. It is {@link #NONE} also if the dump has no such class or field. */
    int staticReference(String className, String fieldName);

    /** Zero for anything but an array of objects. A format may leave out the entries that are null. */
    int length(int array);

    int element(int array, int index);

    /** An int, a long, or a boolean as 0 or 1. Null if the object has no such field, or the dump lacks its value. */
    @Nullable
    Long number(int object, String fieldName);

    /** The start of a string, to compare with a known one. It must never reach a result. */
    String text(int string);

    /**
     * The elements of a primitive array, to compare with another's, if the dump has them. They must never reach a
     * result.
     */
    ByteBuffer content(int array);

    /** An array that holds a compressed copy of a bitmap's native pixels, or {@link #NONE}. */
    default int pixelCopy(int bitmap) {
        return NONE;
    }

    /** The field of an instance or a class that refers to the other object. */
    @Nullable
    FieldName fieldHolding(int holder, int held);

    default boolean isInstance(int object, String className) {
        return object != NONE && kind(object) == Kind.INSTANCE && type(object).isA(className);
    }
}
