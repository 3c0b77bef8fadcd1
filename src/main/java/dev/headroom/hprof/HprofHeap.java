package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.ObjectNumbers;
import dev.headroom.heap.ReferenceRules;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofRecords.SpaceStart;
import dev.headroom.mapping.Mapping;
import dev.headroom.text.ByteSizes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import shark.internal.ReferenceReader;

/** The objects of an hprof by number, which is their rank among its ids. Their values stay in the file. */
public final class HprofHeap implements Heap {
    private static final int MAX_TEXT_BYTES = 200;
    private static final String STRIPPED = "The dump was stripped of strings and pixels. The known leaks of one "
            + "manufacturer, and of threads other than the main one, are not recognised.";
    private static final String STRIPPED_BY_SDK =
            "The SDK stripped this dump of the app's data, so duplicate bitmaps are not recognised.";

    public final HprofBytes bytes;
    private final boolean strippedBySdk;

    private final List<HprofClass> classes;
    private final List<HeapRoot> roots;

    /** The positions in the file at which ART turns to another of its spaces, and what each of those is. */
    private final int[] areaStarts;

    private final List<Area> areas;
    private final ObjectNumbers numbers;
    private final int[] positions;
    private final byte[] tags;
    private final int[] types;
    private final int[] sizes;
    private final BitmapCopies bitmapCopies;
    private final List<String> notes = new ArrayList<>();
    private IntObjectHashMap<String> lostTexts = new IntObjectHashMap<>();

    public HprofHeap(ByteBuffer file, @Nullable Mapping mapping) {
        var records = HprofRecords.of(file);
        bytes = records.bytes;
        strippedBySdk = records.isStrippedBySdk();
        var table = new HprofClasses(bytes, records, mapping);
        classes = table.all;
        roots = records.roots;
        areaStarts = records.spaces.stream().mapToInt(SpaceStart::position).toArray();
        areas = records.spaces.stream()
                .map(space -> areaNamed(records.name(space.nameId())))
                .toList();
        var objects = new ObjectTable(bytes, records.objects, table);
        numbers = objects.numbers;
        positions = objects.positions;
        tags = objects.tags;
        types = objects.types;
        sizes = objects.sizes;
        recoverTexts();
        bitmapCopies = new BitmapCopies(this);
        discountBitmapCopies();
    }

    private void recoverTexts() {
        if (strippedBySdk) {
            // It keeps the few strings on which leaks depend.
            notes.add(STRIPPED_BY_SDK);
            return;
        }
        String lacking = isBlanked() ? STRIPPED : bytes.dialect.note;
        if (lacking != null) {
            notes.add(lacking);
            lostTexts = LostTexts.recover(this);
        }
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
        AndroidBuild build = build();
        return strippedBySdk || (build != null && build.stripped());
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    private static Area areaNamed(String space) {
        return switch (space) {
            case "image" -> Area.IMAGE;
            case "zygote" -> Area.ZYGOTE;
            default -> Area.APP;
        };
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
        Field level = staticField("android.os.Build$VERSION", "SDK_INT");
        return level == null || level.type() != HprofBytes.TYPE_INT
                ? null
                : new AndroidBuild(bytes.buffer.getInt(level.offset()), buildText("MANUFACTURER"), buildText("ID"));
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
        // No object starts where an area does, so the search always answers with the place to insert it.
        int before = -Arrays.binarySearch(areaStarts, positions[object]) - 2;
        return before < 0 ? Area.APP : areas.get(before);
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
        int value = reference(string, "value");
        return value == NONE || tags[value] != HprofBytes.PRIMITIVE_ARRAY ? "" : characters(value);
    }

    /** The start of a string's array. Like {@link #text}, it must never reach a result. */
    public String characters(int array) {
        if (lostTexts.containsKey(array)) {
            return lostTexts.get(array);
        }
        ByteBuffer content = content(array);
        boolean wide = bytes.elementType(positions[array]) == HprofBytes.TYPE_CHAR;
        return (wide ? UTF_16BE : ISO_8859_1)
                .decode(content.limit(Math.min(content.limit(), MAX_TEXT_BYTES)))
                .toString();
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

    private String buildText(String name) {
        return text(staticReference("android.os.Build", name));
    }

    private @Nullable Field staticField(String className, String fieldName) {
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
