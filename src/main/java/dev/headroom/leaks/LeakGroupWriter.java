package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.mappings.Restorer;
import dev.headroom.triage.Triage;
import java.sql.Types;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps an app's groups in step with their traces. The caller holds the app's {@linkplain GroupingQueue#lock lock}. */
@Component
class LeakGroupWriter {
    /** A new group takes over what people decided about the one that its trace came from. */
    private static final String ADD_GROUP = """
            insert into leak_groups (app_number, signature, leaking_class, library, pattern, reference, advice, mapping_id, %s)
            select :app, :signature, :leakingClass, :library, :pattern, :reference, :advice, :mapping,
                   coalesce(status, 'open'), status_at, fixed_in, coalesce(affected_versions, '{}'), note, ticket
            from (select) one left join leak_groups on app_number = :app and signature = :previous
            on conflict do nothing""".formatted(Triage.COLUMNS);

    /** Names outside the signature, such as the leaking class, may have been obfuscated until now. */
    private static final String DESCRIBE = """
            update leak_groups
            set leaking_class = :leakingClass, library = :library, pattern = :pattern, reference = :reference, advice = :advice,
                mapping_id = :mapping
            where app_number = :app and signature = :signature and mapping_id < :mapping""";

    private static final String ADD_VERSION = """
            insert into leak_versions as v (app_number, signature, app_version, first_at, last_at)
            values (:app, :signature, :version, :at, :at)
            on conflict (app_number, signature, app_version)
            do update set first_at = least(v.first_at, excluded.first_at), last_at = greatest(v.last_at, excluded.last_at)""";

    /** Links to the emptied group lead on, and its note and ticket are kept unless the other has its own. */
    private static final String INHERIT = """
            update leak_groups heir
            set former_signatures = (gone.signature || gone.former_signatures || heir.former_signatures)[1 : 200],
                note = coalesce(heir.note, gone.note), ticket = coalesce(heir.ticket, gone.ticket)
            from leak_groups gone
            where heir.app_number = :app and heir.signature = :heir and gone.app_number = :app and gone.signature = :gone""";

    private final JdbcClient jdbc;
    private final NamedParameterJdbcTemplate bulk;
    private final LeakCaps caps;

    LeakGroupWriter(JdbcClient jdbc, NamedParameterJdbcTemplate bulk, LeakCaps caps) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.caps = caps;
    }

    /** Call it once the traces' rows have their new signatures. */
    void add(int app, List<Sighting> sightings) {
        if (sightings.isEmpty()) {
            return;
        }
        Map<String, Sighting> firstOfGroup = new LinkedHashMap<>();
        sightings.forEach(sighting -> firstOfGroup.merge(
                sighting.signature(), sighting, (first, later) -> later.moves() && !first.moves() ? later : first));
        List<Sighting> counted = sightings.stream().filter(Sighting::counted).toList();
        run(ADD_GROUP, app, firstOfGroup.values().stream());
        run(DESCRIBE, app, sightings.stream().filter(it -> it.description().mappingId() != Restorer.NO_MAPPING));
        run(ADD_VERSION, app, counted.stream());

        Map<String, String> heirs = new HashMap<>();
        Set<LeakCaps.GroupVersion> left = new HashSet<>();
        for (Sighting sighting : sightings) {
            if (sighting.moves()) {
                heirs.put(requireNonNull(sighting.previous()), sighting.signature());
                left.add(new LeakCaps.GroupVersion(sighting.previous(), sighting.version()));
            }
        }
        caps.countJoined(
                app,
                counted.stream()
                        .map(it -> new LeakCaps.GroupVersion(it.signature(), it.version()))
                        .collect(Collectors.toSet()));
        caps.countLeft(app, left);
        heirs.forEach((gone, heir) -> dropIfEmpty(app, gone, heir));
        caps.enforce(
                app,
                Stream.concat(firstOfGroup.keySet().stream(), heirs.keySet().stream())
                        .toList());
    }

    private void dropIfEmpty(int app, String gone, String heir) {
        Map<String, Object> values = Map.of("app", app, "gone", gone, "heir", heir);
        if (jdbc.sql("select 1 from leaks where app_number = :app and signature = :gone limit 1")
                .params(values)
                .query()
                .listOfRows()
                .isEmpty()) {
            jdbc.sql(INHERIT).params(values).update();
            jdbc.sql("delete from leak_groups where app_number = :app and signature = :gone")
                    .params(values)
                    .update();
        }
    }

    private void run(String sql, int app, Stream<Sighting> sightings) {
        bulk.batchUpdate(sql, sightings.map(sighting -> values(app, sighting)).toArray(SqlParameterSource[]::new));
    }

    private static SqlParameterSource values(int app, Sighting sighting) {
        Sighting.Description description = sighting.description();
        return new MapSqlParameterSource("app", app)
                .addValue("signature", sighting.signature())
                .addValue("previous", sighting.previous(), Types.VARCHAR)
                .addValue("version", sighting.version())
                .addValue("at", Rows.timestamp(sighting.at()))
                .addValue("leakingClass", description.leakingClass())
                .addValue("library", description.library())
                .addValue("pattern", description.identity().pattern().toString())
                .addValue("reference", description.identity().reference())
                .addValue("advice", description.identity().advice())
                .addValue("mapping", description.mappingId());
    }
}
