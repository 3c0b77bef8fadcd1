package dev.headroom.mapping;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of a mapping that is about a field or a method.
 *
 * @param owner the class in whose source it stands, which for an inlined method need not be the section's
 * @param arguments null for a field
 * @param obfuscatedLines the lines that a device prints for it; null if the mapping gives none
 * @param originalLines where those are in the source; null if they were not renumbered
 */
record MappedMember(
        String type,
        String owner,
        String name,
        @Nullable String arguments,
        String obfuscatedName,
        @Nullable Lines obfuscatedLines,
        @Nullable Lines originalLines) {

    private static final String OBFUSCATED_LINES = "(?:(?<first>\\d{1,9}+):(?<last>\\d{1,9}+):)?+";
    private static final String ORIGINAL_LINES = "(?::(?<originalFirst>\\d{1,9}+))?+(?::(?<originalLast>\\d{1,9}+))?+";
    private static final String ARGUMENTS = "\\((?<arguments>[^)]*+)\\)";

    // com.example.Cart cart -> a
    // 4:7:void com.example.Cart.add(int):20:23 -> b
    private static final Pattern LINE = Pattern.compile(
            OBFUSCATED_LINES + "(?<type>\\S++)\\s++(?<name>[^(]+?)(?:" + ARGUMENTS + ORIGINAL_LINES
                    + ")? ?-> ?(?<obfuscatedName>.++)",
            Pattern.DOTALL);

    /** Both ends are included. */
    record Lines(int first, int last) {
        boolean contains(int line) {
            return first <= line && line <= last;
        }

        int count() {
            return last - first + 1;
        }

        @Override
        public String toString() {
            return first == last ? Integer.toString(first) : first + "-" + last;
        }
    }

    /** Null if the line has another form. */
    static @Nullable MappedMember parse(String line, String sectionClass) {
        Matcher member = LINE.matcher(line);
        if (!member.matches()) {
            return null;
        }
        String qualified = member.group("name").strip();
        int dot = qualified.lastIndexOf('.');
        return new MappedMember(
                member.group("type"),
                dot < 0 ? sectionClass : qualified.substring(0, dot),
                qualified.substring(dot + 1),
                member.group("arguments"),
                member.group("obfuscatedName"),
                lines(member.group("first"), member.group("last")),
                lines(member.group("originalFirst"), member.group("originalLast")));
    }

    private static @Nullable Lines lines(@Nullable String first, @Nullable String last) {
        if (first == null) {
            return null;
        }
        // Some tools write a range backwards.
        int one = Integer.parseInt(first);
        int other = last == null ? one : Integer.parseInt(last);
        return new Lines(Math.min(one, other), Math.max(one, other));
    }

    boolean isField() {
        return arguments == null;
    }

    /** What all the lines about one original method have in common. */
    String signature() {
        return type + " " + owner + "." + name + "(" + arguments + ")";
    }

    /** A mapping tells of an inlined call by repeating a range of lines: first for the callee, then for its caller. */
    boolean sharesLinesWith(MappedMember other) {
        return obfuscatedLines != null
                && obfuscatedLines.equals(other.obfuscatedLines)
                && obfuscatedName.equals(other.obfuscatedName);
    }

    /**
     * Where a printed line may be in the source. Two ranges of one length correspond line by line. Otherwise it may be
     * any of the original lines, which most often are one.
     */
    Lines originalOf(int printedLine) {
        if (originalLines == null) {
            return new Lines(printedLine, printedLine);
        }
        if (obfuscatedLines == null || obfuscatedLines.count() != originalLines.count()) {
            return originalLines;
        }
        int line = originalLines.first() + printedLine - obfuscatedLines.first();
        return new Lines(line, line);
    }
}
