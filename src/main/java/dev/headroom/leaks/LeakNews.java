package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.triage.TriageStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The groups that are news to an app's team, with the most sessions first. It reads no traces, so it is cheap to ask
 * often.
 */
@Component
public class LeakNews {
    private final JdbcClient jdbc;
    private final LeakGroups groups;

    LeakNews(JdbcClient jdbc, LeakGroups groups) {
        this.jdbc = jdbc;
        this.groups = groups;
    }

    /** The open groups that no device had reported before a time. */
    public List<LeakGroup> firstSeenSince(App app, Instant since, int minSessions) {
        return read(app, jdbc.sql("""
                select signature from leak_groups g
                where app_number = :app and status = 'open' and sessions >= :sessions and :since <= (
                    select min(first_at) from leak_versions v where (v.app_number, v.signature) = (g.app_number, g.signature))
                order by sessions desc, signature""").param("sessions", minSessions).param("since", Rows.timestamp(since)));
    }

    public List<LeakGroup> regressed(App app) {
        String resolved =
                "select signature from leak_groups where app_number = :app and status = 'resolved' order by sessions desc, signature";
        return read(app, jdbc.sql(resolved)).stream()
                .filter(group -> group.status() == TriageStatus.REGRESSED)
                .toList();
    }

    private List<LeakGroup> read(App app, JdbcClient.StatementSpec select) {
        List<String> signatures = select.param("app", app.number())
                .query((row, i) -> row.getString(1))
                .list();
        Map<String, LeakGroup> found = groups.find(app, signatures);
        // A mapping may have just emptied one.
        return signatures.stream().map(found::get).filter(Objects::nonNull).toList();
    }
}
