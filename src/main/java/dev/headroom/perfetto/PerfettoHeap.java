package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.ReferenceRules;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The objects of a heap graph by number, which is their rank among its ids. It has references and sizes, no values. */
public final class PerfettoHeap implements Heap {
    static final String CLASS = "java.lang.Class";

    final GraphObjects objects;
    final GraphFields fields;
    private final List<GraphClass> classes;
    private final List<HeapRoot> roots;
    private final @Nullable AndroidBuild build;
    private final List<String> traceNotes;

    PerfettoHeap(
            GraphObjects objects,
            List<GraphClass> classes,
            GraphFields fields,
            List<HeapRoot> roots,
            @Nullable AndroidBuild build,
            List<String> traceNotes) {
        this.objects = objects;
        this.classes = classes;
        this.fields = fields;
        this.roots = roots;
        this.build = build;
        this.traceNotes = traceNotes;
    }

    /** What the format lacks, what this graph lacks besides, and what else its trace holds. */
    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        notes.add("A Perfetto heap graph has references and sizes, but no strings, pixels, numbers or thread names. So"
                + " only Activities, Services and Fragments are checked for leaks, caches have no size or maxSize,"
                + " and duplicate bitmaps are not found.");
        if (lacksValue("size", "libcore.util.NativeAllocationRegistry")) {
            notes.add(
                    "This graph has no native sizes, which came with Android 13, so bitmaps' pixels are not counted.");
        }
        if (lacksValue("mWidth", "android.graphics.Bitmap")) {
            notes.add("This graph does not give its bitmaps' width and height, which read 0.");
        }
        notes.addAll(traceNotes);
        return notes;
    }

    private boolean lacksValue(String fieldName, String className) {
        return !objects.values.containsKey(fieldName) && instances(type -> type.name.equals(className)).length > 0;
    }

    @Override
    public int count() {
        return objects.numbers.count();
    }

    @Override
    public List<? extends HeapClass> classes() {
        return classes;
    }

    @Override
    public List<HeapRoot> roots() {
        return roots;
    }

    @Override
    public @Nullable AndroidBuild build() {
        return build;
    }

    @Override
    public boolean isAndroid() {
        return true;
    }

    @Override
    public int find(long id) {
        return objects.numbers.find(id);
    }

    /** ART keeps a string's characters in the string, which is then what an hprof shows as their array. */
    @Override
    public Kind kind(int object) {
        if (objects.classObjects.get(object)) {
            return Kind.CLASS;
        }
        GraphClass type = classes.get(objects.classIndex(object));
        return type.isString && objects.start(object) == objects.end(object) ? Kind.PRIMITIVE_ARRAY : type.kind;
    }

    @Override
    public HeapClass type(int object) {
        return classes.get(objects.classIndex(object));
    }

    /** As ART counts, with the object's header. */
    @Override
    public int size(int object) {
        return objects.size(object);
    }

    @Override
    public Area area(int object) {
        if (objects.inImage.get(object)) {
            return Area.IMAGE;
        }
        return objects.inZygote.get(object) ? Area.ZYGOTE : Area.APP;
    }

    @Override
    public int[] instances(Predicate<HeapClass> test) {
        var passing = new BitSet();
        classes.stream().filter(test).forEach(type -> passing.set(type.index));
        var found = new IntArrayList();
        for (int object = 0, count = passing.isEmpty() ? 0 : count(); object < count; object++) {
            if (passing.get(objects.classIndex(object)) && kind(object) == Kind.INSTANCE) {
                found.add(object);
            }
        }
        return found.toArray();
    }

    @Override
    public ReferenceReader references(ReferenceRules rules) {
        return new StrongReferences(this, rules);
    }

    /** Where a subclass hides a field, this is the last one's, which is the superclass's. */
    @Override
    public int reference(int object, String fieldName) {
        if (object != NONE) {
            for (int i = objects.end(object) - 1; i >= objects.start(object); i--) {
                if (fields.get(objects.field(i)).name().equals(fieldName)) {
                    return objects.target(i);
                }
            }
        }
        return NONE;
    }

    @Override
    public int staticReference(String className, String fieldName) {
        return objects.classObjects.stream()
                .filter(object -> type(object).name.equals(className))
                .map(object -> reference(object, fieldName))
                .filter(held -> held != NONE)
                .findFirst()
                .orElse(NONE);
    }

    @Override
    public int length(int array) {
        return array != NONE && kind(array) == Kind.OBJECT_ARRAY ? objects.end(array) - objects.start(array) : 0;
    }

    @Override
    public int element(int array, int index) {
        return objects.target(objects.start(array) + index);
    }

    /** All that the object refers to, such as an array's entries. It may be {@link #NONE}. */
    int[] targets(int object) {
        return object == NONE
                ? new int[0]
                : IntStream.range(objects.start(object), objects.end(object))
                        .map(objects::target)
                        .toArray();
    }

    @Override
    public @Nullable Long number(int object, String fieldName) {
        IntLongHashMap values = objects.values.get(fieldName);
        return values != null && values.containsKey(object) ? values.get(object) : null;
    }

    @Override
    public String text(int string) {
        return "";
    }

    @Override
    public ByteBuffer content(int array) {
        return ByteBuffer.allocate(0);
    }

    @Override
    public @Nullable FieldName fieldHolding(int holder, int held) {
        for (int i = objects.start(holder); i < objects.end(holder); i++) {
            if (objects.target(i) == held && !fields.get(objects.field(i)).isReferent()) {
                return nameIn(holder, objects.field(i));
            }
        }
        return null;
    }

    /** The class that declares this field of the object's. */
    String ownerOf(int holder, String fieldName) {
        for (int i = objects.start(holder); i < objects.end(holder); i++) {
            if (fields.get(objects.field(i)).name().equals(fieldName)) {
                return nameIn(holder, objects.field(i)).owner();
            }
        }
        return type(holder).name;
    }

    /** The field as an hprof would name it, which lists a class object's own fields among its static ones. */
    private GraphField nameIn(int holder, int fieldNumber) {
        GraphField field = fields.get(fieldNumber);
        String className = type(holder).name;
        if (objects.classObjects.get(holder) && field.owner().equals(CLASS) && !className.equals(CLASS)) {
            return new GraphField(className, "$class$" + field.name());
        }
        return field.owner().isEmpty() ? new GraphField(className, field.name()) : field;
    }
}
