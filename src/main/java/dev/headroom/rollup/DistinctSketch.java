package dev.headroom.rollup;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Counts distinct strings, and merges with other sketches without counting any twice.
 *
 * <p>While the strings are few it keeps a short hash of each, which hash4j calls a token. That is exact but for a rare
 * collision, and takes about three bytes a string. From the size at which that saves nothing it is an UltraLogLog,
 * whose standard error is at most 0.43%. Stored data depends on the hash function and the precision.
 */
public final class DistinctSketch {
    private static final int PRECISION = 15;
    private static final int REGISTERS = 1 << PRECISION;
    private static final int MAX_TOKENS = REGISTERS / Integer.BYTES;

    /** Stands in place of the number of tokens, where registers follow. */
    private static final int DENSE = -1;

    /** May hold repeats, until {@link #settle}. */
    private final IntArrayList tokens = new IntArrayList();

    private @Nullable UltraLogLog registers;

    public void add(String value) {
        addToken(UltraLogLog.computeToken(Hashing.xxh3_64().hashCharsToLong(value)));
    }

    public void add(DistinctSketch other) {
        if (other.registers != null) {
            dense().add(other.registers);
        }
        for (int i = 0; i < other.tokens.size(); i++) {
            addToken(other.tokens.get(i));
        }
    }

    public long count() {
        settle();
        return registers == null ? tokens.size() : Math.round(registers.getDistinctCountEstimate());
    }

    /** Roughly how much memory it takes. */
    int bytes() {
        return registers == null ? tokens.buffer.length * Integer.BYTES : REGISTERS;
    }

    /** Writes the registers, or each token as its distance from the last. */
    public void writeTo(CodedOutputStream out) throws IOException {
        settle();
        if (registers != null) {
            out.writeSInt32NoTag(DENSE);
            out.writeRawBytes(registers.getState());
            return;
        }
        out.writeSInt32NoTag(tokens.size());
        Arrays.sort(tokens.buffer, 0, tokens.size());
        int last = 0;
        for (int i = 0; i < tokens.size(); i++) {
            out.writeUInt32NoTag(tokens.get(i) - last);
            last = tokens.get(i);
        }
    }

    /** Adds what {@link #writeTo} wrote. */
    public void addFrom(CodedInputStream in) throws IOException {
        int size = in.readSInt32();
        if (size == DENSE) {
            dense().add(UltraLogLog.wrap(in.readRawBytes(REGISTERS)));
        }
        int token = 0;
        for (int i = 0; i < size; i++) {
            token += in.readUInt32();
            addToken(token);
        }
    }

    private void addToken(int token) {
        if (registers != null) {
            registers.addToken(token);
            return;
        }
        tokens.add(token);
        if (tokens.size() > 2 * MAX_TOKENS) {
            settle();
        }
    }

    /**
     * Drops the tokens' repeats, by hashing, which is quicker than a sort. If too many are left, they become registers.
     */
    private void settle() {
        var seen = new IntHashSet(tokens.size());
        tokens.removeAll(token -> !seen.add(token));
        if (tokens.size() > MAX_TOKENS) {
            dense();
        }
    }

    private UltraLogLog dense() {
        if (registers == null) {
            registers = UltraLogLog.create(PRECISION);
            for (int i = 0; i < tokens.size(); i++) {
                registers.addToken(tokens.get(i));
            }
            tokens.release();
        }
        return registers;
    }
}
