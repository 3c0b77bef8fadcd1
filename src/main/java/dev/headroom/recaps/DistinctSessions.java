package dev.headroom.recaps;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An exact count of sessions that adds up over cells. Most sessions have one report, which can be in only one cell, so
 * a number does for them. The others are listed by the first half of their key, which is a hash.
 *
 * <p>A session's second report thus changes the cell of its first. That is why new rows mark their session, and not
 * just their hour.
 */
public final class DistinctSessions implements RecapCell {
    private long withOneReport;
    private @Nullable LongHashSet listed;

    public void add(UUID sessionKey, boolean hasOtherReports) {
        if (hasOtherReports) {
            list(sessionKey.getMostSignificantBits());
        } else {
            withOneReport++;
        }
    }

    public long count() {
        return withOneReport + (listed == null ? 0 : listed.size());
    }

    @Override
    public long listedBytes() {
        return listed == null ? 0 : 3L * Long.BYTES * listed.size();
    }

    @Override
    public void writeTo(RecapOutput out) throws IOException {
        out.number(withOneReport);
        long[] keys = listed == null ? new long[0] : listed.toArray();
        out.number(keys.length);
        for (long key : keys) {
            out.hash(key);
        }
    }

    @Override
    public void addFrom(RecapInput in) throws IOException {
        withOneReport += in.number();
        for (long left = in.number(); left > 0; left--) {
            list(in.hash());
        }
    }

    private void list(long key) {
        if (listed == null) {
            listed = new LongHashSet();
        }
        listed.add(key);
    }
}
