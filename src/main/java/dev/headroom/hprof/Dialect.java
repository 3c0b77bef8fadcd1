package dev.headroom.hprof;

import org.jspecify.annotations.Nullable;

/** An hprof as the runtime writes it, or as a tool on the phone trims it to make it smaller. */
enum Dialect {
    WHOLE(null),

    /** Laid out as a whole dump is. A segment's length even counts the contents of arrays that are no longer there. */
    KOOM("KOOM left out strings, pixels and the objects that Android preloads. What only those objects hold "
            + "counts as garbage, so leaks may be missing. The known leaks of one manufacturer are not recognised."),

    /** Has a header of its own, and drops records' times, most of their lengths, and all serial numbers. */
    TAILOR("Tailor left out strings and pixels. The known leaks of one manufacturer, and of threads other "
            + "than the main one, are not recognised.");

    /** What such a dump cannot show. */
    final @Nullable String note;

    Dialect(@Nullable String note) {
        this.note = note;
    }

    /** Whether an array of this primitive type still has its contents. It always has its length. */
    boolean keepsContents(int elementType) {
        return switch (this) {
            case WHOLE -> true;
            case KOOM -> false;
            case TAILOR -> elementType != HprofBytes.TYPE_BYTE && elementType != HprofBytes.TYPE_CHAR;
        };
    }
}
