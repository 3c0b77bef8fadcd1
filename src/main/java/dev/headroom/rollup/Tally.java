package dev.headroom.rollup;

import com.carrotsearch.hppc.ObjectLongHashMap;
import com.carrotsearch.hppc.cursors.ObjectLongCursor;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Counts by histogram bucket and by name. Tallies add up without loss. Unlike in HdrHistogram, a count can be negative,
 * which is how a session takes back its old peak. A tally can also count distinct values, and those alone can't be
 * taken back.
 */
public final class Tally {
    /** In the encoding, the sketch of distinct values follows this name. No real name holds a tab. */
    private static final String SKETCH = "\t";

    private final BucketCounts buckets = new BucketCounts();
    private final ObjectLongHashMap<String> names = new ObjectLongHashMap<>();
    private @Nullable DistinctSketch sketch;

    public void add(int bucket, long count) {
        buckets.add(bucket, count);
    }

    public void add(String name, long count) {
        names.addTo(name, count);
    }

    public void add(Tally other) {
        add(other, 1);
    }

    /** A sign of -1 subtracts. */
    void add(Tally other, int sign) {
        buckets.add(other.buckets, sign);
        for (ObjectLongCursor<String> entry : other.names) {
            add(entry.key, sign * entry.value);
        }
        if (other.sketch != null) {
            sketch().add(other.sketch);
        }
    }

    void addDistinct(String value) {
        sketch().add(value);
    }

    long distinct() {
        return sketch == null ? 0 : sketch.count();
    }

    public long count(String name) {
        return names.get(name);
    }

    /** The named counts, largest first. */
    public Map<String, Long> counts() {
        List<Map.Entry<String, Long>> entries = new ArrayList<>();
        for (ObjectLongCursor<String> entry : names) {
            if (entry.value != 0) {
                entries.add(Map.entry(entry.key, entry.value));
            }
        }
        entries.sort(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()));
        Map<String, Long> sorted = new LinkedHashMap<>();
        entries.forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return sorted;
    }

    /** How many values the histogram holds. */
    public long total() {
        return countOver(-1);
    }

    public long countOver(int bucket) {
        long count = 0;
        for (int next = buckets.after(bucket); next >= 0; next = buckets.after(next)) {
            count += buckets.get(next);
        }
        return count;
    }

    /** The buckets of some percentiles, by nearest rank. They must rise, and the histogram must not be empty. */
    public int[] percentiles(int... percents) {
        long total = total();
        int[] found = new int[percents.length];
        int next = 0;
        long seen = 0;
        for (int bucket = buckets.after(-1); bucket >= 0; bucket = buckets.after(bucket)) {
            seen += buckets.get(bucket);
            while (next < percents.length && seen * 100 >= total * percents[next]) {
                found[next++] = bucket;
            }
        }
        return found;
    }

    boolean isEmpty() {
        for (ObjectLongCursor<String> entry : names) {
            if (entry.value != 0) {
                return false;
            }
        }
        return buckets.after(-1) < 0;
    }

    /** Roughly how much memory it takes. */
    int bytes() {
        return 200 + buckets.bytes() + 200 * names.size() + (sketch == null ? 0 : sketch.bytes());
    }

    /** Passes on each name, and its count. */
    void forEachName(ObjLongConsumer<String> action) {
        for (ObjectLongCursor<String> entry : names) {
            action.accept(entry.key, entry.value);
        }
    }

    /** A copy in which each name is replaced. */
    Tally renamed(UnaryOperator<String> newName) {
        var copy = new Tally();
        copy.buckets.add(buckets, 1);
        forEachName((name, count) -> copy.add(newName.apply(name), count));
        return copy;
    }

    /** Writes varints: each bucket as its distance from the last, then each name, and a zero after either list. */
    void writeTo(CodedOutputStream out) throws IOException {
        int last = -1;
        for (int bucket = buckets.after(-1); bucket >= 0; bucket = buckets.after(bucket)) {
            out.writeUInt32NoTag(bucket - last);
            out.writeSInt64NoTag(buckets.get(bucket));
            last = bucket;
        }
        out.writeUInt32NoTag(0);
        for (ObjectLongCursor<String> entry : names) {
            if (entry.value != 0) {
                out.writeSInt64NoTag(entry.value);
                out.writeStringNoTag(entry.key);
            }
        }
        if (sketch != null) {
            out.writeSInt64NoTag(1);
            out.writeStringNoTag(SKETCH);
            sketch.writeTo(out);
        }
        out.writeSInt64NoTag(0);
    }

    /** Adds what one call of {@link #writeTo} wrote. */
    void addFrom(CodedInputStream in) throws IOException {
        addFrom(in, 1);
    }

    /** Adds, or subtracts, what any number of calls wrote. */
    void addAll(byte[] tallies, int sign) {
        try {
            for (CodedInputStream in = CodedInputStream.newInstance(tallies); !in.isAtEnd(); ) {
                addFrom(in, sign);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void addFrom(CodedInputStream in, int sign) throws IOException {
        int bucket = -1;
        for (int step; (step = in.readUInt32()) != 0; ) {
            bucket += step;
            add(bucket, sign * in.readSInt64());
        }
        for (long count; (count = in.readSInt64()) != 0; ) {
            String name = in.readString();
            if (name.equals(SKETCH)) {
                sketch().addFrom(in);
            } else {
                add(name, sign * count);
            }
        }
    }

    private DistinctSketch sketch() {
        if (sketch == null) {
            sketch = new DistinctSketch();
        }
        return sketch;
    }
}
