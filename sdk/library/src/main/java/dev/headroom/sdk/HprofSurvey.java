package dev.headroom.sdk;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the first pass over an hprof learns for the second. It grows with the number of classes and fields, and not with
 * that of objects.
 */
final class HprofSurvey {
    /** Far deeper than any real class. A damaged dump can make a class extend itself. */
    private static final int MAX_DEPTH = 500;

    /** The fields that one class declares. An instance has their values first, and then those of the superclass. */
    static final class Layout {
        /** Each field's size in bytes, negative if the field is blanked. */
        final byte[] fields;

        @Nullable
        Layout superclass;

        /** With the inherited fields. */
        long instanceBytes;

        private final long superclassId;

        Layout(long superclassId, byte[] fields) {
            this.superclassId = superclassId;
            this.fields = fields;
        }
    }

    /** By the id of a name or of a class, but only those which the {@link Allowlist} has. */
    final Map<Long, String> listedNames = new HashMap<>();

    final Map<Long, String> listedClasses = new HashMap<>();
    final Map<Long, Layout> layouts = new HashMap<>();

    private long[] usedNames = new long[1024];
    private int usedCount;

    /** Notes that a class, a field or one of ART's spaces has the name of this id. */
    void useName(long id) {
        if (usedCount == usedNames.length) {
            usedNames = Arrays.copyOf(usedNames, usedCount + usedCount / 2);
        }
        usedNames[usedCount++] = id;
    }

    /** Ends the first pass. */
    void complete() throws Unstrippable {
        Arrays.sort(usedNames, 0, usedCount);
        for (Layout layout : layouts.values()) {
            layout.superclass = layouts.get(layout.superclassId);
        }
        for (Layout layout : layouts.values()) {
            int depth = 0;
            for (Layout part = layout; part != null; part = part.superclass) {
                if (++depth > MAX_DEPTH) {
                    throw new Unstrippable("a class extends itself");
                }
                for (byte size : part.fields) {
                    layout.instanceBytes += Math.abs(size);
                }
            }
        }
    }

    boolean isNameUsed(long id) {
        return Arrays.binarySearch(usedNames, 0, usedCount, id) >= 0;
    }
}
