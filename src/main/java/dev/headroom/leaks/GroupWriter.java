package dev.headroom.leaks;

import dev.headroom.mappings.Mappings;
import dev.headroom.releases.Build;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Keeps the groups in step with their traces. The caller holds {@link LeakLock#GROUPS}. */
@Component
class GroupWriter {
    /** A new group takes over the status of the one that its trace came from. */
    private static final String ADD_GROUP = """
            insert into leak_groups (app_number, signature, leaking_class, library, pattern, reference, advice, mapping_id, status, status_at)
            select ?, ?, ?, ?, ?, ?, ?, ?, coalesce(max(status), 'open'), max(status_at)
            from leak_groups where app_number = ? and signature = ?
            on conflict do nothing""";

    /** Names outside the signature, such as the leaking class, may have been obfuscated until now. */
    private static final String DESCRIBE = """
            update leak_groups set leaking_class = ?, library = ?, pattern = ?, reference = ?, advice = ?, mapping_id = ?
            where app_number = ? and signature = ? and mapping_id < ?""";

    private static final String ADD_VERSION = """
            insert into leak_versions as v (app_number, signature, app_version, first_at, last_at)
            values (?, ?, ?, from_millis(?), from_millis(?))
            on conflict (app_number, signature, app_version)
            do update set first_at = least(v.first_at, excluded.first_at), last_at = greatest(v.last_at, excluded.last_at)""";

    private record Key(Build build, String signature) {
        /** Two transactions that write the same rows must do so in the same order. */
        static final Comparator<Key> ORDER =
                Comparator.comparing(Key::signature).thenComparing(Key::build, Build.ORDER);
    }

    private final JdbcTemplate jdbc;

    GroupWriter(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    void add(List<Sighting> sightings) {
        Map<Key, List<Sighting>> byKey = new TreeMap<>(Key.ORDER);
        for (Sighting sighting : sightings) {
            byKey.computeIfAbsent(new Key(sighting.build(), sighting.signature()), added -> new ArrayList<>())
                    .add(sighting);
        }
        List<@Nullable Object[]> groups = new ArrayList<>();
        List<@Nullable Object[]> descriptions = new ArrayList<>();
        List<@Nullable Object[]> versions = new ArrayList<>();
        byKey.forEach((key, same) -> {
            int app = key.build().app();
            Sighting.Description it = same.get(0).description();
            LeakIdentity identity = it.identity();
            String pattern = identity.pattern().toString();
            String previous = same.stream()
                    .map(Sighting::previous)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            groups.add(row(
                    app,
                    key.signature(),
                    it.leakingClass(),
                    it.library(),
                    pattern,
                    identity.reference(),
                    identity.advice(),
                    it.mapping(),
                    app,
                    previous));
            if (it.mapping() != Mappings.NONE) {
                descriptions.add(row(
                        it.leakingClass(),
                        it.library(),
                        pattern,
                        identity.reference(),
                        identity.advice(),
                        it.mapping(),
                        app,
                        key.signature(),
                        it.mapping()));
            }
            var times = same.stream()
                    .filter(Sighting::counted)
                    .mapToLong(Sighting::at)
                    .summaryStatistics();
            if (times.getCount() > 0) {
                versions.add(row(app, key.signature(), key.build().version(), times.getMin(), times.getMax()));
            }
        });
        jdbc.batchUpdate(ADD_GROUP, groups);
        jdbc.batchUpdate(DESCRIBE, descriptions);
        jdbc.batchUpdate(ADD_VERSION, versions);
    }

    /** Deletes the groups, and the versions of groups, that these traces were the last to leave. */
    void dropEmptied(List<Sighting> moved) {
        Set<Key> left = new HashSet<>();
        for (Sighting sighting : moved) {
            if (sighting.previous() != null && !sighting.previous().equals(sighting.signature())) {
                left.add(new Key(sighting.build(), sighting.previous()));
            }
        }
        String group = "app_number = ? and signature = ?";
        String version = group + " and app_version = ?";
        for (Key key : left) {
            int app = key.build().app();
            if (noTrace(group, app, key.signature())) {
                jdbc.update("delete from leak_groups where " + group, app, key.signature());
            } else if (noTrace(
                    version + " and origin <> 'logcat'",
                    app,
                    key.signature(),
                    key.build().version())) {
                jdbc.update(
                        "delete from leak_versions where " + version,
                        app,
                        key.signature(),
                        key.build().version());
            }
        }
    }

    private boolean noTrace(String condition, Object... arguments) {
        return jdbc.queryForList("select 1 from leaks where " + condition + " limit 1", arguments)
                .isEmpty();
    }

    private static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }
}
