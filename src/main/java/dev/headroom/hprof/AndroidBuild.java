package dev.headroom.hprof;

import dev.headroom.hprof.HprofClass.Field;
import org.jspecify.annotations.Nullable;

/** What {@code android.os.Build} says. It decides which library leaks apply. */
record AndroidBuild(int apiLevel, String manufacturer, String id) {
    /** Null for a desktop JVM. */
    static @Nullable AndroidBuild of(HprofHeap heap) {
        Field level = heap.staticField("android.os.Build$VERSION", "SDK_INT");
        return level == null || level.type() != HprofBytes.TYPE_INT
                ? null
                : new AndroidBuild(
                        heap.bytes.buffer.getInt(level.offset()), text(heap, "MANUFACTURER"), text(heap, "ID"));
    }

    /** Shark's stripper turns every character into a question mark, and every pixel into zero. */
    boolean stripped() {
        return manufacturer.startsWith("?");
    }

    private static String text(HprofHeap heap, String name) {
        Field field = heap.staticField("android.os.Build", name);
        return field == null || !field.isReference() ? "" : heap.text(heap.referenceAt(field.offset()));
    }
}
