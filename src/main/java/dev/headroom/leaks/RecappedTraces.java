package dev.headroom.leaks;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.leaks.LeakReach.Reach;
import dev.headroom.query.GroupKey;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Ranks the sums of recaps as {@link TraceQueries} ranks rows. */
final class RecappedTraces implements ReportedTraces {
    private record Ranked(String signature, boolean settled, double harm, long sessions) {}

    private static final Comparator<Ranked> WORST_FIRST = Comparator.comparing(Ranked::settled)
            .thenComparing(Comparator.comparingDouble(Ranked::harm)
                    .thenComparingLong(Ranked::sessions)
                    .reversed())
            .thenComparing(Ranked::signature);

    /** By signature, then by device class. */
    private final Map<String, Map<String, TraceCell>> groups = new HashMap<>();

    private long ungrouped;

    /** @param sums by device class, then by topic */
    RecappedTraces(Map<String, Map<String, TraceCell>> sums) {
        sums.forEach((deviceClass, topics) -> topics.forEach((topic, cell) -> {
            if (topic.equals(TraceSubject.UNGROUPED)) {
                ungrouped += cell.traces();
            } else {
                groups.computeIfAbsent(topic, added -> new HashMap<>()).put(deviceClass, cell);
            }
        }));
    }

    @Override
    public long ungrouped() {
        return ungrouped;
    }

    @Override
    public Set<String> signatures() {
        return Set.copyOf(groups.keySet());
    }

    @Override
    public Map<String, Reach> worst(List<String> settled, int limit) {
        Set<String> last = Set.copyOf(settled);
        Map<String, Reach> worst = new LinkedHashMap<>();
        groups.keySet().stream()
                .map(signature -> ranked(signature, last.contains(signature)))
                .sorted(WORST_FIRST)
                .limit(limit)
                .forEachOrdered(group -> worst.put(
                        group.signature(),
                        TraceCell.reachOf(cellsOf(group.signature()).values())));
        return worst;
    }

    private Ranked ranked(String signature, boolean settled) {
        Collection<TraceCell> cells = cellsOf(signature).values();
        double bytes = requireNonNullElse(TraceCell.meanBytesOf(cells), LeakHarm.ASSUMED_BYTES);
        return new Ranked(
                signature,
                settled,
                TraceCell.analysesOf(cells) * bytes,
                cells.stream().mapToLong(TraceCell::sessions).sum());
    }

    @Override
    public Map<String, Map<String, Reach>> byDeviceClass(Collection<String> signatures) {
        Map<String, Map<String, Reach>> classes = new HashMap<>();
        for (String signature : signatures) {
            Map<String, Reach> own = new TreeMap<>(Comparator.comparing(GroupKey::sortText));
            cellsOf(signature).forEach((deviceClass, cell) -> own.put(deviceClass, TraceCell.reachOf(List.of(cell))));
            classes.put(signature, own);
        }
        return classes;
    }

    @Override
    public Map<String, List<String>> leakCanarySignatures(Collection<String> signatures) {
        Map<String, List<String>> found = new HashMap<>();
        for (String signature : signatures) {
            found.put(
                    signature,
                    cellsOf(signature).values().stream()
                            .flatMap(cell -> cell.leakCanarySignatures().stream())
                            .distinct()
                            .sorted()
                            .limit(MOST_LEAKCANARY_SIGNATURES)
                            .toList());
        }
        return found;
    }

    private Map<String, TraceCell> cellsOf(String signature) {
        return groups.getOrDefault(signature, Map.of());
    }
}
