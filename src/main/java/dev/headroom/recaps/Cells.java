package dev.headroom.recaps;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cells by group, and then by topic: a text of the subject's choosing, such as a leak's signature.
 *
 * <p>Anybody can post any number of versions, screens, traces and deaths. So the cells and what they list are limited, and a report that would
 * need more leaves the counting to the database, which can spill to disk.
 */
final class Cells<G, C extends RecapCell> {
    private static final int MOST = 50_000;

    /** In a heap of 512 MiB, that is over a million deaths. */
    private static final long MOST_LISTED_BYTES = Runtime.getRuntime().maxMemory() / 5;

    static final class TooMany extends RuntimeException {}

    private final Map<G, Map<String, C>> byGroup = new HashMap<>();
    private final Supplier<C> newCell;
    private int count;
    private long listedBytes;
    private @Nullable C inUse;
    private long listedBeforeUse;

    Cells(Supplier<C> newCell) {
        this.newCell = newCell;
    }

    Map<G, Map<String, C>> byGroup() {
        return byGroup;
    }

    Map<String, C> topicsOf(G group) {
        return byGroup.computeIfAbsent(group, added -> new HashMap<>());
    }

    /** The cell of a topic among those of one group, which is added if need be. Add to it before the next call. */
    C cell(Map<String, C> topics, String topic) {
        listedBytes += inUse == null ? 0 : inUse.listedBytes() - listedBeforeUse;
        if (listedBytes > MOST_LISTED_BYTES) {
            throw new TooMany();
        }
        C cell = topics.get(topic);
        if (cell == null) {
            if (++count > MOST) {
                throw new TooMany();
            }
            cell = newCell.get();
            topics.put(topic, cell);
        }
        inUse = cell;
        listedBeforeUse = cell.listedBytes();
        return cell;
    }
}
