package dev.headroom.recaps;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Cells by group, and then by topic: a text of the subject's choosing, such as a leak's signature.
 *
 * <p>Anybody can post any number of versions, screens and traces. So the cells are limited, and a report that would
 * need more leaves the counting to the database, which can spill to disk.
 */
final class Cells<G, C> {
    private static final int MOST = 50_000;

    static final class TooMany extends RuntimeException {}

    private final Map<G, Map<String, C>> byGroup = new HashMap<>();
    private final Supplier<C> newCell;
    private int count;

    Cells(Supplier<C> newCell) {
        this.newCell = newCell;
    }

    Map<G, Map<String, C>> byGroup() {
        return byGroup;
    }

    Map<String, C> topicsOf(G group) {
        return byGroup.computeIfAbsent(group, added -> new HashMap<>());
    }

    /** The cell of a topic among those of one group, which is added if need be. */
    C cell(Map<String, C> topics, String topic) {
        C cell = topics.get(topic);
        if (cell == null) {
            if (++count > MOST) {
                throw new TooMany();
            }
            cell = newCell.get();
            topics.put(topic, cell);
        }
        return cell;
    }
}
