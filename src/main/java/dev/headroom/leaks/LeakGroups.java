package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.releases.VersionOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads groups, and works out which have regressed. */
@Component
public class LeakGroups {
    private static final String GROUPS = """
            select * from leak_groups g, lateral (
                select array_agg(app_version order by v.first_seen_at) as versions,
                       (array_agg(app_version order by v.first_seen_at)
                           filter (where g.status = 'resolved' and v.first_seen_at > g.status_at))[1] as regressed_in,
                       min(first_at) as first_at, max(last_at) as last_at
                from leak_versions l join app_versions v using (app_number, app_version)
                where l.app_number = g.app_number and l.signature = g.signature) seen
            where g.app_number = ?""";

    private final JdbcClient jdbc;

    LeakGroups(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Those of these signatures that have a group. */
    public Map<String, LeakGroup> find(App app, Collection<String> signatures) {
        return jdbc
                .sql(GROUPS + " and g.signature = any(?)")
                .params(app.number(), signatures.toArray(String[]::new))
                .query((row, i) -> group(row))
                .list()
                .stream()
                .collect(Collectors.toMap(LeakGroup::signature, group -> group));
    }

    /** The signatures of the groups that are ignored, or resolved and not back. */
    public List<String> settled(App app) {
        return jdbc.sql(GROUPS + " and g.status <> 'open' and regressed_in is null")
                .param(app.number())
                .query((row, i) -> row.getString("signature"))
                .list();
    }

    private static LeakGroup group(ResultSet row) throws SQLException {
        String regressedIn = row.getString("regressed_in");
        boolean seen = row.getArray("versions") != null;
        List<String> versions = seen
                ? java.util.stream.Stream.of((String[]) row.getArray("versions").getArray())
                        .sorted(VersionOrder.OLDEST_FIRST)
                        .toList()
                : List.of();
        return new LeakGroup(
                row.getString("signature"),
                row.getString("leaking_class"),
                row.getBoolean("library"),
                row.getString("pattern"),
                row.getString("reference"),
                row.getString("advice"),
                regressedIn == null ? LeakStatus.of(row.getString("status")) : LeakStatus.REGRESSED,
                row.getObject("status_at") == null ? null : Rows.instant(row, "status_at"),
                regressedIn,
                seen ? versions.get(0) : null,
                seen ? versions.get(versions.size() - 1) : null,
                seen ? Rows.instant(row, "first_at") : null,
                seen ? Rows.instant(row, "last_at") : null);
    }
}
