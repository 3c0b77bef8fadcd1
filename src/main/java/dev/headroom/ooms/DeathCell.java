package dev.headroom.ooms;

import dev.headroom.recaps.RecapCell;
import dev.headroom.recaps.RecapInput;
import dev.headroom.recaps.RecapOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.LongPredicate;

/**
 * The sessions that died of one kind of OOM on one screen. Only an install's first death of a day counts, and which
 * that is depends on a query's window, filters and groups. So a death is listed for as long as that is open.
 */
final class DeathCell implements RecapCell {
    /** Both {@code install} and {@code session} are hashes. */
    record Death(long install, long startedAt, long session) {
        private record InstallDay(long install, long day) {}

        private InstallDay installDay() {
            return new InstallDay(install, Math.floorDiv(startedAt, TimeUnit.DAYS.toMillis(1)));
        }
    }

    private record InCell(Death death, DeathCell cell) {}

    private static final Comparator<InCell> EARLIEST = Comparator.comparingLong(
                    (InCell it) -> it.death().startedAt())
            .thenComparing(it -> it.death().session(), Long::compareUnsigned);

    /** A listed death, and its entry in {@link #countFirstOfEachDay}. */
    private static final int BYTES_FOR_EACH = 160;

    private final List<Death> listed = new ArrayList<>();
    private long counted;

    /** Counts each install's first death of each day among these cells, and forgets its others. */
    static void countFirstOfEachDay(Collection<DeathCell> cells, LongPredicate ofInstall) {
        Map<Death.InstallDay, InCell> firsts = new HashMap<>();
        for (DeathCell cell : cells) {
            for (Death death : cell.listed) {
                if (ofInstall.test(death.install())) {
                    firsts.merge(death.installDay(), new InCell(death, cell), BinaryOperator.minBy(EARLIEST));
                }
            }
            cell.listed.removeIf(death -> ofInstall.test(death.install()));
        }
        firsts.values().forEach(first -> first.cell().counted++);
    }

    void add(Death death) {
        listed.add(death);
    }

    List<Death> listed() {
        return listed;
    }

    long counted() {
        return counted;
    }

    @Override
    public long listedBytes() {
        return (long) BYTES_FOR_EACH * listed.size();
    }

    @Override
    public void writeTo(RecapOutput out) throws IOException {
        out.number(counted);
        out.number(listed.size());
        for (Death death : listed) {
            out.hash(death.install());
            out.number(death.startedAt());
            out.hash(death.session());
        }
    }

    @Override
    public void addFrom(RecapInput in) throws IOException {
        counted += in.number();
        for (long left = in.number(); left > 0; left--) {
            listed.add(new Death(in.hash(), in.number(), in.hash()));
        }
    }
}
