package dev.headroom.text;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sizes as people write and read them, in powers of 1024. */
public final class ByteSizes {
    private static final String UNITS = "KMG";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12}) ?(?:([KMG])(?:I?B)?|B)?");

    private ByteSizes() {}

    /** Reads {@code 268435456}, {@code 256M} or {@code 256MiB}. Null for anything else. */
    public static @Nullable Long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            return null;
        }
        long number = Long.parseLong(size.group(1));
        int shift = size.group(2) == null ? 0 : 10 * (UNITS.indexOf(size.group(2)) + 1);
        return number > Long.MAX_VALUE >> shift ? null : number << shift;
    }

    public static String format(long bytes) {
        int unit = Math.min(UNITS.length(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes + bytes / 20_000)) / 10);
        return unit <= 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), UNITS.charAt(unit - 1));
    }
}
