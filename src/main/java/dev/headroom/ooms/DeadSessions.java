package dev.headroom.ooms;

import com.carrotsearch.hppc.LongArrayList;
import dev.headroom.recaps.RecapCell;
import dev.headroom.recaps.RecapInput;
import dev.headroom.recaps.RecapOutput;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * The sessions that died of an OOM or were killed for memory. How they are spread over installs depends on a query's
 * window and groups, so each is listed, in fourteen bytes.
 */
final class DeadSessions implements RecapCell {
    /** Stands for the install of a session that names none. */
    static final long ANONYMOUS = 0;

    /** Its place here, and in the tables of a {@link DeathsByInstall} or {@link FirstDeaths}. */
    private static final int BYTES_FOR_EACH = 90;

    /** Spreads days over all hashes, so that an install's hash plus a day's is a hash of both. */
    private static final long DAY_STEP = 0x9E3779B97F4A7C15L;

    interface Visitor {
        void visit(long install, long startedAt, boolean ofOom);
    }

    private final LongArrayList installs = new LongArrayList();
    private final LongArrayList startsAndKinds = new LongArrayList();

    static long installDay(long install, long startedAt) {
        return install + TimeUnit.MILLISECONDS.toDays(startedAt) * DAY_STEP;
    }

    /** {@code install} is a hash of its id. */
    void add(long install, long startedAt, boolean ofOom) {
        installs.add(install);
        startsAndKinds.add(startedAt << 1 | (ofOom ? 1 : 0));
    }

    int size() {
        return installs.size();
    }

    void forEach(Visitor visitor) {
        for (int i = 0; i < installs.size(); i++) {
            visitor.visit(installs.get(i), startsAndKinds.get(i) >> 1, (startsAndKinds.get(i) & 1) == 1);
        }
    }

    @Override
    public long listedBytes() {
        return (long) BYTES_FOR_EACH * installs.size();
    }

    @Override
    public void writeTo(RecapOutput out) throws IOException {
        out.number(installs.size());
        for (int i = 0; i < installs.size(); i++) {
            out.hash(installs.get(i));
            out.number(startsAndKinds.get(i));
        }
    }

    @Override
    public void addFrom(RecapInput in) throws IOException {
        for (long left = in.number(); left > 0; left--) {
            installs.add(in.hash());
            startsAndKinds.add(in.number());
        }
    }
}
