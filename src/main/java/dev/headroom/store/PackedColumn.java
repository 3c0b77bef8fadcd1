package dev.headroom.store;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;

/**
 * One field of a batch's events, in about as many bits as its values tell apart. The SQL function {@code unpack()}
 * reads the same format, which docs/storage.md gives.
 *
 * <p>A general compressor finds little in thirty numbers, and SQL could not undo it. But neighbouring readings differ
 * little, many are whole pages, and a field that mostly rests sometimes leaps. So each value becomes a small
 * <em>symbol</em>, its distance from the least value or from the one before, in units of a power of two. A symbol is
 * written in one of two widths, so that a few leaps do not widen all the others.
 */
final class PackedColumn {
    static final long MISSING = -1;

    /** Between values up to this, a step and its sign fit in a symbol. */
    private static final long MAX_VALUE = 1L << 60;

    /** Symbols count from the base. */
    private static final int FROM_BASE = 0;

    /** The same plus one, with zero for a missing value. */
    private static final int WITH_GAPS = 1;

    /** The base is the first value. Symbols say how far each step from there is off the usual one, zigzag-encoded. */
    private static final int IN_STEPS = 2;

    /** Every value is the base, and the header ends there. */
    private static final int CONSTANT = 3;

    private static final int MODE_BITS = 2;
    private static final int SHIFT_BITS = 4;
    private static final int MAX_SHIFT = (1 << SHIFT_BITS) - 1;

    /** How symbols stand for values. They and the step are in units of two to the power of {@code shift}. */
    private record Coding(int mode, int shift, long base, long step) {
        int firstWithSymbol() {
            return mode == IN_STEPS ? 1 : 0;
        }

        long symbol(long[] values, int i) {
            if (mode == IN_STEPS) {
                return CodedOutputStream.encodeZigZag64(((values[i] - values[i - 1]) >> shift) - step);
            }
            return values[i] == MISSING ? 0 : ((values[i] - base) >> shift) + (mode == WITH_GAPS ? 1 : 0);
        }

        long value(long symbol, long before) {
            return switch (mode) {
                case IN_STEPS -> before + ((CodedInputStream.decodeZigZag64(symbol) + step) << shift);
                case WITH_GAPS -> symbol == 0 ? MISSING : base + ((symbol - 1) << shift);
                default -> base + (symbol << shift);
            };
        }

        int headerBits() {
            int ofStep = mode == IN_STEPS ? Bits.WIDTH_BITS + Bits.widthOf(step) : 0;
            int ofSymbols = mode == CONSTANT ? 0 : SHIFT_BITS + ofStep + 2 * Bits.WIDTH_BITS;
            return MODE_BITS + Bits.WIDTH_BITS + Bits.widthOf(base) + ofSymbols;
        }
    }

    /**
     * Where the two differ, a bit before each symbol is set for the wide one. {@code bits} is what all symbols take.
     */
    private record Widths(int narrow, int wide, int bits) {}

    private PackedColumn() {}

    /** At least one value must not be {@link #MISSING}. */
    static byte[] pack(long[] values) {
        Coding coding = bestCoding(values);
        long[] symbols = new long[values.length - coding.firstWithSymbol()];
        for (int i = 0; i < symbols.length; i++) {
            symbols[i] = coding.symbol(values, i + coding.firstWithSymbol());
        }
        Widths widths = bestWidths(symbols);
        var out = new Bits.Writer(coding.headerBits() + widths.bits);
        out.write(coding.mode, MODE_BITS);
        out.writeWithWidth(coding.base);
        if (coding.mode == CONSTANT) {
            return out.finish();
        }
        out.write(coding.shift, SHIFT_BITS);
        if (coding.mode == IN_STEPS) {
            out.writeWithWidth(coding.step);
        }
        out.write(widths.narrow, Bits.WIDTH_BITS);
        out.write(widths.wide, Bits.WIDTH_BITS);
        int flagBits = widths.narrow < widths.wide ? 1 : 0;
        for (long symbol : symbols) {
            // Without a branch, which would be mispredicted about every other time.
            long isWide = Long.signum(symbol >>> widths.narrow);
            out.write(
                    isWide << widths.wide | symbol,
                    flagBits + widths.narrow + (int) isWide * (widths.wide - widths.narrow));
        }
        return out.finish();
    }

    static long[] unpack(byte[] packed, int count, int format) {
        var in = new Bits.Reader(packed);
        if (format == 1) {
            // It had no header, and whole bytes for each value.
            int width = packed.length / count * Byte.SIZE;
            return read(in, count, new Coding(WITH_GAPS, 0, 0, 0), width, width);
        }
        int mode = (int) in.read(MODE_BITS);
        long base = in.readWithWidth();
        if (mode == CONSTANT) {
            return read(in, count, new Coding(mode, 0, base, 0), 0, 0);
        }
        var coding = new Coding(mode, (int) in.read(SHIFT_BITS), base, mode == IN_STEPS ? in.readWithWidth() : 0);
        return read(in, count, coding, (int) in.read(Bits.WIDTH_BITS), (int) in.read(Bits.WIDTH_BITS));
    }

    private static long[] read(Bits.Reader in, int count, Coding coding, int narrow, int wide) {
        long[] values = new long[count];
        long value = coding.base;
        for (int i = 0; i < count; i++) {
            if (i >= coding.firstWithSymbol()) {
                value = coding.value(in.read(narrow < wide && in.read(1) == 1 ? wide : narrow), value);
            }
            values[i] = value;
        }
        return values;
    }

    private static Coding bestCoding(long[] values) {
        long least = Long.MAX_VALUE;
        long most = 0;
        long anySet = 0;
        long allSet = -1;
        boolean hasGaps = false;
        for (long value : values) {
            if (value == MISSING) {
                hasGaps = true;
            } else {
                least = Math.min(least, value);
                most = Math.max(most, value);
                anySet |= value;
                allSet &= value;
            }
        }
        if (!hasGaps && least == most) {
            return new Coding(CONSTANT, 0, least, 0);
        }
        int shift = Math.min(MAX_SHIFT, Long.numberOfTrailingZeros(anySet ^ allSet));
        var fromBase = new Coding(hasGaps ? WITH_GAPS : FROM_BASE, shift, least, 0);
        if (hasGaps || most > MAX_VALUE) {
            return fromBase;
        }
        return cheaper(
                cheaper(fromBase, new Coding(IN_STEPS, shift, values[0], 0), values),
                new Coding(IN_STEPS, shift, values[0], Math.max(0, usualStep(values) >> shift)),
                values);
    }

    /** The median of three steps. */
    private static long usualStep(long[] values) {
        int last = values.length - 1;
        long a = values[1] - values[0];
        long b = values[last / 2 + 1] - values[last / 2];
        long c = values[last] - values[last - 1];
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    private static Coding cheaper(Coding one, Coding other, long[] values) {
        int lead = other.headerBits() - one.headerBits();
        for (int i = 1; i < values.length; i++) {
            lead += Bits.widthOf(other.symbol(values, i)) - Bits.widthOf(one.symbol(values, i));
        }
        return lead >= 0 ? one : other;
    }

    private static Widths bestWidths(long[] symbols) {
        long anySet = 0;
        for (long symbol : symbols) {
            anySet |= symbol;
        }
        int wide = Bits.widthOf(anySet);
        int[] counts = new int[wide + 1];
        for (long symbol : symbols) {
            counts[Bits.widthOf(symbol)]++;
        }
        int best = wide;
        int fewestBits = symbols.length * wide;
        for (int narrow = 0, fitting = 0; narrow < wide; narrow++) {
            fitting += counts[narrow];
            int bits = symbols.length + fitting * narrow + (symbols.length - fitting) * wide;
            if (bits < fewestBits) {
                best = narrow;
                fewestBits = bits;
            }
        }
        return new Widths(best, wide, fewestBits);
    }
}
