package dev.headroom.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.releases.VersionOrder;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The order of an answer's groups: by time, and then by one dimension after another, with versions from the oldest and
 * other values as people expect. It remembers the values that it has seen, because reading two names at every
 * comparison would cost more than the query.
 */
public final class GroupOrder {
    private final Map<String, String> sortTexts = new HashMap<>();
    private final Map<String, Integer> versionRanks = new HashMap<>();

    /** All keys must have the same dimensions. */
    public <T> List<T> sorted(Collection<T> groups, Function<T, GroupKey> keyOf) {
        rankVersions(groups.stream()
                .map(keyOf)
                .filter(key -> key.dimensions().contains(Dimension.APP_VERSION))
                .map(key -> key.value(Dimension.APP_VERSION))
                .toList());
        return groups.stream()
                .sorted(Comparator.comparing(keyOf, this::compare))
                .toList();
    }

    private void rankVersions(List<String> versions) {
        if (!versionRanks.keySet().containsAll(versions)) {
            versions.forEach(version -> versionRanks.put(version, 0));
            List<String> oldestFirst = versionRanks.keySet().stream()
                    .sorted(VersionOrder.OLDEST_FIRST)
                    .toList();
            for (int rank = 0; rank < oldestFirst.size(); rank++) {
                versionRanks.put(oldestFirst.get(rank), rank);
            }
        }
    }

    private int compare(GroupKey one, GroupKey other) {
        int order =
                requireNonNullElse(one.at(), Instant.EPOCH).compareTo(requireNonNullElse(other.at(), Instant.EPOCH));
        for (int i = 0; order == 0 && i < one.values().size(); i++) {
            String a = one.values().get(i);
            String b = other.values().get(i);
            order = one.dimensions().get(i).equals(Dimension.APP_VERSION)
                    ? requireNonNull(versionRanks.get(a)).compareTo(requireNonNull(versionRanks.get(b)))
                    : sortText(a).compareTo(sortText(b));
        }
        return order;
    }

    private String sortText(String value) {
        return sortTexts.computeIfAbsent(value, GroupKey::sortText);
    }
}
