package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Passes a group's status, history and address on to the one that its traces move to. They move when a mapping changes
 * their names, and when Headroom reads a stored trace better than it did.
 */
@Component
class GroupSuccession {
    private static final String BOTH = """
             from leak_groups gone
            where heir.app_number = :app and heir.signature = :heir and gone.app_number = :app and gone.signature = :gone""";

    /**
     * A fresh report may have opened the heir before the older ones moved, so what counts is that nobody has marked it.
     */
    private static final String PASS_STATUS = """
            update leak_groups heir
            set status = gone.status, status_at = gone.status_at, fixed_in = gone.fixed_in,
                affected_versions = gone.affected_versions""" + BOTH + " and heir.status_at is null";

    private static final String PASS_NOTES = """
            update leak_groups heir
            set note = coalesce(heir.note, gone.note), ticket = coalesce(heir.ticket, gone.ticket),
                first_stored_at = least(heir.first_stored_at, gone.first_stored_at)""" + BOTH;

    private static final String PASS_ADDRESSES = """
            update leak_groups heir
            set former_signatures = (gone.signature || gone.former_signatures || heir.former_signatures)[1 : 200]""" + BOTH;

    /** The versions that an emptied group still has are those whose traces were deleted before the move. */
    private static final String PASS_VERSIONS = """
            insert into leak_versions as v (app_number, signature, app_version, first_at, last_at, sessions)
            select app_number, :heir, app_version, first_at, last_at, sessions from leak_versions
            where app_number = :app and signature = :gone
            on conflict (app_number, signature, app_version)
            do update set first_at = least(v.first_at, excluded.first_at), last_at = greatest(v.last_at, excluded.last_at)""";

    private static final String DELETE = "delete from leak_groups where app_number = :app and signature = :gone";

    private final JdbcClient jdbc;
    private final ApplicationEventPublisher events;

    GroupSuccession(JdbcClient jdbc, ApplicationEventPublisher events) {
        this.events = events;
        this.jdbc = jdbc;
    }

    /** Call it once both groups' rows and versions are up to date. A group that splits leads on to its first heir. */
    void follow(int app, List<Sighting> moved) {
        List<Map<String, Object>> moves = moved.stream()
                .map(it -> Map.<String, Object>of(
                        "app", app, "gone", requireNonNull(it.previous()), "heir", it.signature()))
                .distinct()
                .toList();
        moves.forEach(move -> run(move, PASS_STATUS, PASS_NOTES));
        moves.stream().filter(this::leavesNoTrace).forEach(move -> run(move, PASS_ADDRESSES, PASS_VERSIONS, DELETE));
        moved.stream()
                .map(it -> new LeakRegrouped(app, requireNonNull(it.previous()), it.signature()))
                .distinct()
                .forEach(events::publishEvent);
    }

    private boolean leavesNoTrace(Map<String, Object> move) {
        return jdbc.sql("select 1 from leaks where app_number = :app and signature = :gone limit 1")
                .params(move)
                .query()
                .listOfRows()
                .isEmpty();
    }

    private void run(Map<String, Object> move, String... statements) {
        for (String sql : statements) {
            jdbc.sql(sql).params(move).update();
        }
    }
}
