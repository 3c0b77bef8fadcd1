package dev.headroom.perfetto;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Numbers a graph's fields in the order of their names, which is the order that LeakCanary follows them in. */
final class GraphFields {
    static final int ENTRY = 0;
    static final int UNNAMED = 1;
    static final int RUNTIME = 2;

    private final List<GraphField> all =
            new ArrayList<>(List.of(GraphField.ENTRY, GraphField.UNNAMED, GraphField.RUNTIME));
    private final LongIntHashMap numbersById = new LongIntHashMap();
    private boolean missedAName;

    GraphFields(Map<Long, String> dumpedById, ClearNames names) {
        dumpedById.entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), GraphField.parse(entry.getValue(), names)))
                .sorted(Comparator.comparing(entry -> entry.getValue().name()))
                .forEachOrdered(entry -> {
                    numbersById.put(entry.getKey(), all.size());
                    all.add(entry.getValue());
                });
    }

    int count() {
        return all.size();
    }

    GraphField get(int number) {
        return all.get(number);
    }

    /** The number of the field that has this id in the graph. */
    int find(long id) {
        int number = numbersById.getOrDefault(id, UNNAMED);
        missedAName |= number == UNNAMED;
        return number;
    }

    /** Whether {@link #find} was asked for an id that has no name. */
    boolean missedAName() {
        return missedAName;
    }

    Map<String, Set<String>> namesByOwner() {
        return all.stream().collect(groupingBy(GraphField::owner, mapping(GraphField::name, toSet())));
    }
}
