package dev.headroom.text;

/**
 * Reads a runtime message from left to right, ignoring letter case and the spaces between its parts. A method that
 * does not find what it expects leaves the position alone.
 */
public final class Cursor {
    /** Stands for a quantity that is not there. */
    public static final long NONE = Long.MIN_VALUE;

    /** Stands for a size that no heap has: what a negative number looks like when printed unsigned. */
    public static final long ABSURD = -(1L << 60);

    private static final long MAX_BYTES = 1L << 40;
    private static final double MAX_NANOS = 86_400e9;

    private final String text;
    private int at;

    public Cursor(String text, int at) {
        this.text = text;
        this.at = at;
    }

    /** Spaces include the no-break ones that web pages leave in pasted text. */
    public static boolean isSpace(char c) {
        return c <= ' ' || c == '\u00a0';
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isLetter(char c) {
        return (c | 32) >= 'a' && (c | 32) <= 'z';
    }

    /** Whether {@code word}, given in lower case, stands at {@code at} in any case. */
    public static boolean matches(String text, int at, String word) {
        if (at < 0 || at + word.length() > text.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            char c = text.charAt(at + i);
            if ((c >= 'A' && c <= 'Z' ? c | 32 : c) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The next character that is no space, or 0 at the end. */
    public char peek() {
        return charAt(afterSpaces(at));
    }

    /** Takes a word or sign, given in lower case. */
    public boolean take(String word) {
        int start = afterSpaces(at);
        boolean found = matches(text, start, word);
        if (found) {
            at = start + word.length();
        }
        return found;
    }

    /** Passes over an integer of any length and sign. */
    public boolean skipInteger() {
        int start = afterSign(afterSpaces(at));
        int end = afterDigits(start);
        if (end > start) {
            at = end;
        }
        return end > start;
    }

    /** A size such as {@code 270KB}, {@code 2125K}, {@code -3MB} or {@code 96.000MB}, in bytes. */
    public long size() {
        int sign = afterSpaces(at);
        int start = afterSign(sign);
        int end = afterNumber(start);
        if (end == start) {
            return NONE;
        }
        int unit = afterSpaces(end);
        int power = isLetter(charAt(unit)) ? "bkmg".indexOf(charAt(unit) | 32) : -1;
        int after = unit + (power > 0 && matches(text, unit + 1, "b") ? 2 : 1);
        if (power < 0 || isLetter(charAt(after))) {
            return NONE;
        }
        at = after;
        double bytes = number(start, end) * (1L << (10 * power));
        return bytes > MAX_BYTES ? ABSURD : (long) (start > sign ? -bytes : bytes);
    }

    /** A duration such as {@code 424us} or {@code 1.939s}, in nanoseconds. ART prints zero without a unit. */
    public long duration() {
        int start = afterSpaces(at);
        int end = afterNumber(start);
        if (end == start) {
            return NONE;
        }
        int unit = afterSpaces(end);
        int prefix = "num".indexOf(charAt(unit) == 'µ' || charAt(unit) == 'μ' ? 'u' : charAt(unit) | 32);
        int after = unit + (prefix < 0 ? 1 : 2);
        if (matches(text, after - 1, "s") && !isLetter(charAt(after)) && !isDigit(charAt(after))) {
            double nanos = number(start, end) * (prefix == 0 ? 1 : prefix == 1 ? 1e3 : prefix == 2 ? 1e6 : 1e9);
            if (!(nanos <= MAX_NANOS)) {
                return NONE;
            }
            at = after;
            return Math.round(nanos);
        }
        if (end == start + 1 && charAt(start) == '0' && (isSpace(charAt(end)) || charAt(end) == ',')) {
            at = end;
            return 0;
        }
        return NONE;
    }

    /** Whether all that is left could be the start of a number and its unit, perhaps with an ellipsis. */
    public boolean endsWithinQuantity() {
        int i = afterNumber(afterSpaces(at));
        if ("num".indexOf(charAt(i) | 32) >= 0) {
            i++;
        }
        while (i < text.length() && (isSpace(charAt(i)) || charAt(i) == '.' || charAt(i) == '…')) {
            i++;
        }
        return i >= text.length();
    }

    private double number(int start, int end) {
        double digits = 0;
        double scale = 0;
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (c == '.') {
                scale = 1;
            } else if (scale < 1e9) {
                digits = digits * 10 + (c - '0');
                scale *= 10;
            }
        }
        return scale == 0 ? digits : digits / scale;
    }

    private int afterNumber(int from) {
        int end = afterDigits(from);
        return end > from && charAt(end) == '.' && isDigit(charAt(end + 1)) ? afterDigits(end + 1) : end;
    }

    private int afterDigits(int from) {
        int i = from;
        while (isDigit(charAt(i))) {
            i++;
        }
        return i;
    }

    private int afterSign(int from) {
        return charAt(from) == '-' ? from + 1 : from;
    }

    private int afterSpaces(int from) {
        int i = from;
        while (i < text.length() && isSpace(text.charAt(i))) {
            i++;
        }
        return i;
    }

    private char charAt(int i) {
        return i < text.length() ? text.charAt(i) : 0;
    }
}
