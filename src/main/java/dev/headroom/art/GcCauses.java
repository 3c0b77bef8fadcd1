package dev.headroom.art;

import dev.headroom.text.Cursor;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a collection's cause in the words before {@code freed}, and spells it as Android does. */
final class GcCauses {
    private static final int MAX_WORDS = 8;
    private static final int MAX_WORD_LENGTH = 40;

    private static final List<String> ART = List.of(
            "Background",
            "Alloc",
            "Explicit",
            "NativeAlloc",
            "NativeAllocBlocking",
            "NativeAllocBackground",
            "CollectorTransition",
            "HomogeneousSpaceCompact");

    /** A cause that a later or a vendor's runtime adds. A plain word could be prose, or the stump of a cause. */
    private static final Pattern NEW_CAUSE = Pattern.compile("(?:[A-Z][a-z]++){2,}+");

    private GcCauses() {}

    /** Where the word that ends at {@code end} starts, looking back no further than a word can be long. */
    static int wordStart(String line, int end) {
        int start = end;
        while (start > 0 && end - start <= MAX_WORD_LENGTH && inWord(line.charAt(start - 1))) {
            start--;
        }
        return start;
    }

    /** Where the text before {@code from} ends, spaces aside. */
    static int wordEnd(String line, int from) {
        int end = from;
        while (end > 0 && Cursor.isSpace(line.charAt(end - 1))) {
            end--;
        }
        return end;
    }

    /** The cause in {@code <cause> <collector> GC}, where {@code gc} is the position of the last word. */
    static @Nullable String art(String line, int gc) {
        String unknown = null;
        int start = gc;
        for (int words = 0; words < MAX_WORDS; words++) {
            int end = wordEnd(line, start);
            if (Cursor.matches(line, end - "(sampled)".length(), "(sampled)")) {
                end = wordEnd(line, end - "(sampled)".length());
            }
            if (end > 0 && (line.charAt(end - 1) == '+' || line.charAt(end - 1) == '-')) {
                end = wordEnd(line, end - 1);
            }
            start = wordStart(line, end);
            if (start == end || end - start > MAX_WORD_LENGTH) {
                break;
            }
            for (String cause : ART) {
                if (cause.length() == end - start && line.regionMatches(true, start, cause, 0, cause.length())) {
                    return cause;
                }
            }
            if (unknown == null
                    && words > 0
                    && line.charAt(start) <= 'Z'
                    && NEW_CAUSE.matcher(line).region(start, end).matches()) {
                unknown = line.substring(start, end);
            }
        }
        return unknown;
    }

    private static boolean inWord(char c) {
        return Cursor.isLetter(c) || c == '_';
    }
}
