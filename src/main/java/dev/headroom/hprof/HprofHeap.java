package dev.headroom.hprof;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.ObjectNumbers;
import dev.headroom.heap.ReferenceRules;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.mapping.Mapping;
import dev.headroom.text.ByteSizes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import shark.internal.ReferenceReader;

/** The objects of an hprof by number, which is their rank among its ids. Their values stay in the file. */
public final class HprofHeap implements Heap {
    public final HprofBytes bytes;

    private final List<HprofClass> classes;
    private final List<HeapRoot> roots;

    private final HprofAreas areas;
    private final ObjectNumbers numbers;
    private final int[] positions;
    private final byte[] tags;
    private final int[] types;
    private final int[] sizes;
    private final BitmapCopies bitmapCopies;
    private final List<String> notes = new ArrayList<>();
    private final HprofTexts texts;

    public HprofHeap(ByteBuffer file, @Nullable Mapping mapping) {
        var records = HprofRecords.of(file);
        bytes = records.bytes;

        var table = new HprofClasses(bytes, records, mapping);
        classes = table.all;
        roots = records.roots;
        areas = new HprofAreas(records);
        var objects = new ObjectTable(bytes, records.objects, table);
        numbers = objects.numbers;
        positions = objects.positions;
        tags = objects.tags;
        types = objects.types;
        sizes = objects.sizes;
        texts = new HprofTexts(this, records.isStrippedBySdk());
        if (texts.note != null) {
            notes.add(texts.note);
        }
        bitmapCopies = new BitmapCopies(this);
        discountBitmapCopies();
    }

    private void discountBitmapCopies() {
        long copiedBytes = 0;
        for (int copy : bitmapCopies.arrays.toArray()) {
            copiedBytes += sizes[copy];
            sizes[copy] = 0;
        }
        if (copiedBytes > 0) {
            notes.add("The dump has " + ByteSizes.format(copiedBytes)
                    + " of compressed copies of bitmaps, from am dumpheap -b. No size includes them.");
        }
    }

    @Override
    public boolean isBlanked() {
        return texts.blanked;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public int count() {
        return numbers.count();
    }

    @Override
    public List<HprofClass> classes() {
        return classes;
    }

    @Override
    public List<HeapRoot> roots() {
        return roots;
    }

    @Override
    public @Nullable AndroidBuild build() {
        return texts.build;
    }

    /** A dump that went through hprof-conv has a desktop JVM's header. */
    @Override
    public boolean isAndroid() {
        return bytes.android || build() != null;
    }

    @Override
    public Kind kind(int object) {
        return switch (tags[object]) {
            case HprofBytes.CLASS -> Kind.CLASS;
            case HprofBytes.INSTANCE -> Kind.INSTANCE;
            case HprofBytes.OBJECT_ARRAY -> Kind.OBJECT_ARRAY;
            default -> Kind.PRIMITIVE_ARRAY;
        };
    }

    @Override
    public Area area(int object) {
        return areas.at(positions[object]);
    }

    @Override
    public ReferenceReader references(ReferenceRules rules) {
        return new HprofReferences(this, rules);
    }

    @Override
    public int find(long id) {
        return id == 0 ? NONE : numbers.find(id);
    }

    public long id(int object) {
        return numbers.id(object);
    }

    public int position(int object) {
        return positions[object];
    }

    public byte tag(int object) {
        return tags[object];
    }

    @Override
    public HprofClass type(int object) {
        return classes.get(types[object]);
    }

    /** As Shark counts: an instance as its class says, an array by its elements, a class by its record. */
    @Override
    public int size(int object) {
        return sizes[object];
    }

    /** Where an instance's values or an array's elements start. */
    public int contentStart(int object) {
        return positions[object] + bytes.headerSize(tags[object]);
    }

    public int contentSize(int object) {
        return (int) bytes.contentSize(tags[object], positions[object]);
    }

    @Override
    public ByteBuffer content(int object) {
        boolean kept = bytes.hasContent(tags[object], positions[object]);
        return bytes.buffer.slice(contentStart(object), kept ? contentSize(object) : 0);
    }

    @Override
    public int pixelCopy(int bitmap) {
        Long nativePointer = number(bitmap, "mNativePtr");
        return nativePointer == null ? NONE : bitmapCopies.of(nativePointer);
    }

    @Override
    public int length(int array) {
        return array != NONE && tags[array] == HprofBytes.OBJECT_ARRAY ? contentSize(array) / bytes.idSize : 0;
    }

    @Override
    public int element(int array, int index) {
        return referenceAt(contentStart(array) + index * bytes.idSize);
    }

    /** The object that the id at this place in the file refers to. */
    public int referenceAt(int position) {
        return find(bytes.id(position));
    }

    @Override
    public int[] instances(Predicate<HeapClass> test) {
        boolean[] passes = new boolean[classes.size()];
        boolean any = false;
        for (HprofClass type : classes) {
            passes[type.index] = test.test(type);
            any |= passes[type.index];
        }
        var found = new IntArrayList();
        for (int object = 0; any && object < types.length; object++) {
            if (passes[types[object]] && tags[object] == HprofBytes.INSTANCE) {
                found.add(object);
            }
        }
        return found.toArray();
    }

    @Override
    public int reference(int object, String fieldName) {
        Field field = field(object, fieldName);
        return field != null && field.isReference() ? referenceAt(contentStart(object) + field.offset()) : NONE;
    }

    @Override
    public @Nullable Long number(int object, String fieldName) {
        Field field = field(object, fieldName);
        if (field == null) {
            return null;
        }
        int position = contentStart(object) + field.offset();
        return switch (field.type()) {
            case HprofBytes.TYPE_LONG -> bytes.buffer.getLong(position);
            case HprofBytes.TYPE_INT -> (long) bytes.buffer.getInt(position);
            default -> (long) bytes.buffer.get(position);
        };
    }

    @Override
    public String text(int string) {
        return texts.ofString(string);
    }

    /** The start of a string's array. Like {@link #text}, it must never reach a result. */
    public String characters(int array) {
        return texts.ofArray(array);
    }

    @Override
    public @Nullable Field fieldHolding(int holder, int held) {
        boolean isClass = tags[holder] == HprofBytes.CLASS;
        int start = isClass ? 0 : contentStart(holder);
        long id = id(held);
        for (Field field : isClass ? type(holder).statics : type(holder).fields()) {
            if (field.isReference() && bytes.id(start + field.offset()) == id) {
                return field;
            }
        }
        return null;
    }

    @Override
    public int staticReference(String className, String fieldName) {
        Field field = staticField(className, fieldName);
        return field == null || !field.isReference() ? NONE : referenceAt(field.offset());
    }

    @Nullable
    Field staticField(String className, String fieldName) {
        return classes.stream()
                .filter(type -> type.name.equals(className))
                .flatMap(type -> type.statics.stream())
                .filter(field -> field.name().equals(fieldName))
                .findFirst()
                .orElse(null);
    }

    private @Nullable Field field(int object, String name) {
        return object != NONE && tags[object] == HprofBytes.INSTANCE
                ? type(object).field(name)
                : null;
    }
}
