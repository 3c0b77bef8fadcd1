package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofClass.Field;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The few strings on which an analysis depends: read from the dump or, where a tool has removed them, worked out. */
final class HprofTexts {
    private static final int MAX_BYTES = 200;

    private static final String STRIPPED = "The dump was stripped of strings and pixels. The known leaks of one "
            + "manufacturer, and of threads other than the main one, are not recognised.";

    private static final String STRIPPED_BY_SDK =
            "The SDK stripped this dump of the app's data, so duplicate bitmaps are not recognised.";

    /** Null for a desktop JVM. */
    final @Nullable AndroidBuild build;
    /** Whether arrays hold something else in place of the app's data. */
    final boolean blanked;
    /** What the dump cannot show, if it has lost any strings. */
    final @Nullable String note;

    private final HprofHeap heap;
    /** By the array that held the characters. */
    private final IntObjectHashMap<String> recovered = new IntObjectHashMap<>();

    HprofTexts(HprofHeap heap, boolean strippedBySdk) {
        this.heap = heap;
        build = readBuild();
        blanked = strippedBySdk || (build != null && build.stripped());
        note = strippedBySdk ? STRIPPED_BY_SDK : blanked ? STRIPPED : heap.bytes.dialect.note;
        // The SDK keeps the strings on which leaks depend.
        if (note != null && !strippedBySdk) {
            recover();
        }
    }

    String ofString(int string) {
        int value = heap.reference(string, "value");
        return value == Heap.NONE || heap.kind(value) != Heap.Kind.PRIMITIVE_ARRAY ? "" : ofArray(value);
    }

    String ofArray(int array) {
        if (recovered.containsKey(array)) {
            return recovered.get(array);
        }
        ByteBuffer content = heap.content(array);
        boolean wide = heap.bytes.elementType(heap.position(array)) == HprofBytes.TYPE_CHAR;
        return (wide ? UTF_16BE : ISO_8859_1)
                .decode(content.limit(Math.min(content.limit(), MAX_BYTES)))
                .toString();
    }

    private @Nullable AndroidBuild readBuild() {
        Field level = heap.staticField("android.os.Build$VERSION", "SDK_INT");
        return level == null || level.type() != HprofBytes.TYPE_INT
                ? null
                : new AndroidBuild(heap.bytes.buffer.getInt(level.offset()), ofBuild("MANUFACTURER"), ofBuild("ID"));
    }

    private String ofBuild(String fieldName) {
        return ofString(heap.staticReference("android.os.Build", fieldName));
    }

    /**
     * A Fragment leaks if its state is named DESTROYED, and the local variables of the thread named main hold nothing.
     * References alone tell both names.
     */
    private void recover() {
        for (HprofClass type : heap.classes()) {
            // An enum's constant has the name of the static field that holds it.
            for (Field field : type.statics) {
                int constant = field.isReference() ? heap.referenceAt(field.offset()) : Heap.NONE;
                if (heap.isInstance(constant, "java.lang.Enum") && heap.isInstance(constant, type.name)) {
                    recovered.put(nameArray(constant), field.name());
                }
            }
        }
        int mainThread = heap.reference(heap.staticReference("android.os.Looper", "sMainLooper"), "mThread");
        recovered.put(nameArray(mainThread), "main");
    }

    private int nameArray(int named) {
        return heap.reference(heap.reference(named, "name"), "value");
    }
}
