package dev.headroom.ooms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.query.GroupKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ranks the sums of recaps as {@link OomQueries} ranks rows. */
final class RecappedOoms implements OomCounts {
    /** As PostgreSQL's collation "C" has it. */
    private static final Comparator<String> BY_BYTES =
            Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

    private static final Comparator<Summed> WORST_GROUP = Comparator.comparingLong(
                    (Summed group) -> group.cell().fatalSessions())
            .thenComparingLong(group -> group.cell().sessions())
            .thenComparingLong(group -> group.cell().reports())
            .reversed()
            .thenComparing(Summed::id, BY_BYTES);

    private static final Comparator<OomGroup.OnScreen> WORST_SCREEN = Comparator.comparingLong(
                    OomGroup.OnScreen::fatalSessions)
            .thenComparingLong(OomGroup.OnScreen::sessions)
            .reversed()
            .thenComparing(OomGroup.OnScreen::screen, Comparator.nullsLast(BY_BYTES));

    private record Summed(String id, GroupKey key, OomTopic topic, OomCell cell) {}

    private final Map<String, Summed> byId = new HashMap<>();
    private final Map<String, List<OomGroup.OnScreen>> screensById = new HashMap<>();

    RecappedOoms(Map<GroupKey, Map<String, OomCell>> sums) {
        sums.forEach((key, topics) -> topics.forEach((topic, cell) -> add(key, OomTopic.parse(topic), cell)));
    }

    private void add(GroupKey key, OomTopic topic, OomCell cell) {
        if (topic.isGroup()) {
            String id = id(key, topic);
            byId.put(id, new Summed(id, key, topic, cell));
        } else {
            String screen = "".equals(topic.screen()) ? null : topic.screen();
            screensById
                    .computeIfAbsent(
                            id(key, new OomTopic(topic.kind(), topic.stackSignature(), null)),
                            added -> new ArrayList<>())
                    .add(new OomGroup.OnScreen(screen, cell.reports(), cell.sessions(), cell.fatalSessions()));
        }
    }

    private static String id(GroupKey key, OomTopic group) {
        return String.join("\t", key.values()) + "\n" + group.text();
    }

    @Override
    public List<GroupCounts> worst(int limit) {
        return byId.values().stream()
                .sorted(WORST_GROUP)
                .limit(limit)
                .map(group -> new GroupCounts(
                        group.id(),
                        group.key(),
                        group.topic().kind(),
                        group.topic().screen(),
                        group.topic().stackSignature(),
                        group.cell().reports(),
                        group.cell().sessions(),
                        group.cell().fatalSessions(),
                        group.cell().fatalInstalls(),
                        group.cell().textDropped(),
                        group.cell().sampleAt(),
                        byId.size()))
                .toList();
    }

    @Override
    public Map<String, Long> medianRequestedBytes(List<GroupCounts> groups) {
        Map<String, Long> medians = new HashMap<>();
        for (GroupCounts group : groups) {
            requireNonNull(byId.get(group.id()))
                    .cell()
                    .medianRequestedBytes()
                    .ifPresent(bytes -> medians.put(group.id(), bytes));
        }
        return medians;
    }

    @Override
    public Map<String, List<OomGroup.OnScreen>> screens(List<GroupCounts> groups) {
        Map<String, List<OomGroup.OnScreen>> worst = new HashMap<>();
        for (GroupCounts group : groups) {
            List<OomGroup.OnScreen> all = screensById.get(group.id());
            if (all != null) {
                worst.put(
                        group.id(),
                        all.stream().sorted(WORST_SCREEN).limit(SCREENS_A_GROUP).toList());
            }
        }
        return worst;
    }
}
