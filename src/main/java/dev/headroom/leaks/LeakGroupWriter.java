package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import dev.headroom.advice.LeakAdvice;
import dev.headroom.art.AppCode;
import dev.headroom.database.Rows;
import dev.headroom.grouping.GroupingQueue;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.stereotype.Component;

/** Keeps an app's groups in step with their traces. The caller holds the app's {@linkplain GroupingQueue#lock lock}. */
@Component
class LeakGroupWriter {
    /**
     * A group is described by its first trace, until a newer mapping gives better names or the setting changes. Later
     * traces of the same leaking class renew the advice, since more of the app's code may be known by then.
     */
    private static final String DESCRIBE = """
            insert into leak_groups as g (
                app_number, signature, status, leaking_class, library, pattern, reference, advice, mapping_id, own_packages)
            values (:app, :signature, 'open', :leakingClass, :library, :pattern, :reference, :advice, :mapping, :ownPackages)
            on conflict (app_number, signature) do update
            set leaking_class = excluded.leaking_class, library = excluded.library, pattern = excluded.pattern,
                reference = excluded.reference, advice = excluded.advice, mapping_id = excluded.mapping_id,
                own_packages = excluded.own_packages
            where g.mapping_id < excluded.mapping_id or g.own_packages is distinct from excluded.own_packages
               or (g.leaking_class = excluded.leaking_class and g.mapping_id = excluded.mapping_id and g.advice <> excluded.advice)""";

    private static final String ADD_VERSION = """
            insert into leak_versions as v (app_number, signature, app_version, first_at, last_at)
            values (:app, :signature, :version, :at, :at)
            on conflict (app_number, signature, app_version)
            do update set first_at = least(v.first_at, excluded.first_at), last_at = greatest(v.last_at, excluded.last_at)""";

    private final NamedParameterJdbcTemplate bulk;
    private final LeakCaps caps;
    private final GroupSuccession succession;
    private final AppCodes codes;

    LeakGroupWriter(NamedParameterJdbcTemplate bulk, LeakCaps caps, GroupSuccession succession, AppCodes codes) {
        this.bulk = bulk;
        this.caps = caps;
        this.succession = succession;
        this.codes = codes;
    }

    /** Call it once the traces' rows have their new signatures. */
    void add(int app, List<Sighting> sightings) {
        if (sightings.isEmpty()) {
            return;
        }
        describe(app, sightings.stream().map(Sighting::description).distinct().toList());
        List<Sighting> counted = sightings.stream().filter(Sighting::counted).toList();
        addVersions(app, counted);
        caps.countJoined(
                app,
                counted.stream()
                        .map(it -> new LeakCaps.GroupVersion(it.signature(), it.version()))
                        .collect(Collectors.toSet()));

        List<Sighting> moved = sightings.stream().filter(Sighting::moves).toList();
        Set<LeakCaps.GroupVersion> left = moved.stream()
                .map(it -> new LeakCaps.GroupVersion(requireNonNull(it.previous()), it.version()))
                .collect(Collectors.toSet());
        caps.countLeft(app, left);
        succession.follow(app, moved);
        caps.enforce(
                app,
                Stream.concat(
                                sightings.stream().map(Sighting::signature),
                                left.stream().map(LeakCaps.GroupVersion::signature))
                        .distinct()
                        .toList());
    }

    private void describe(int app, List<Sighting.Description> descriptions) {
        AppCode code = codes.of(app)
                .withScreens(descriptions.stream()
                        .map(it -> it.path().leakingClass())
                        .toList());
        bulk.batchUpdate(
                DESCRIBE,
                descriptions.stream()
                        .map(description -> values(app, description, LeakAdvice.of(description.path(), code)))
                        .toArray(SqlParameterSource[]::new));
    }

    private SqlParameterSource values(int app, Sighting.Description description, LeakAdvice advice) {
        return new MapSqlParameterSource("app", app)
                .addValue("signature", description.signature())
                .addValue("leakingClass", description.path().leakingClass())
                .addValue("library", description.path().library())
                .addValue("pattern", advice.pattern().toString())
                .addValue("reference", advice.reference())
                .addValue("advice", advice.cure())
                .addValue("mapping", description.mappingId())
                .addValue("ownPackages", codes.setting());
    }

    private void addVersions(int app, List<Sighting> counted) {
        bulk.batchUpdate(
                ADD_VERSION,
                counted.stream()
                        .map(sighting -> new MapSqlParameterSource("app", app)
                                .addValue("signature", sighting.signature())
                                .addValue("version", sighting.version())
                                .addValue("at", Rows.timestamp(sighting.at())))
                        .toArray(SqlParameterSource[]::new));
    }
}
