package dev.headroom.leaks;

import dev.headroom.database.AppTable;
import dev.headroom.database.Cutoffs;
import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import dev.headroom.grouping.GroupingQueue;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Bounds an app's groups, and each group's versions, in number and in age.
 *
 * <p>Anybody can post junk, so a full cap must not turn a real leak away. Every value is let in, and then those with
 * the fewest sessions go, the newest first among equals. Sessions are counted from the stored traces, which outlast
 * their group. So a value that was turned away comes back with all its sessions, and stays once it has more than the
 * junk.
 */
@Component
public class LeakCaps implements AppTable.Owner {
    private static final Logger log = LoggerFactory.getLogger(LeakCaps.class);

    /** A version's sessions are counted up to this. It tells traffic from junk, and keeps the counting cheap. */
    private static final int ESTABLISHED = 100;

    private static final String TOTALS = """
            (sessions, versions) = (
                select coalesce(sum(v.sessions), 0), count(*) from leak_versions v
                where (v.app_number, v.signature) = (g.app_number, g.signature))""";

    record GroupVersion(String signature, String version) {}

    /** Which of an app's caps have no room left. */
    public record Full(boolean groups, boolean versions) {}

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final TransactionTemplate transaction;
    private final Cutoffs cutoffs;
    private final LeakSettings settings;

    LeakCaps(
            JdbcClient jdbc,
            JdbcTemplate bulk,
            TransactionTemplate transaction,
            Cutoffs cutoffs,
            LeakSettings settings) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.transaction = transaction;
        this.cutoffs = cutoffs;
        this.settings = settings;
    }

    public Full full(int app) {
        return jdbc.sql(
                        "select count(*) >= ? as groups, coalesce(max(versions) >= ?, false) as versions from leak_groups where app_number = ?")
                .params(settings.maxGroups(), settings.maxVersions(), app)
                .query((row, i) -> new Full(row.getBoolean("groups"), row.getBoolean("versions")))
                .single();
    }

    /** Recounts the sessions of versions that have gained traces. */
    void countJoined(int app, Set<GroupVersion> joined) {
        Set<GroupVersion> young = new HashSet<>(joined);
        jdbc.sql(
                        "select signature, app_version from leak_versions where app_number = ? and signature = any(?) and sessions >= ?")
                .params(app, joined.stream().map(GroupVersion::signature).toArray(String[]::new), ESTABLISHED)
                .query((RowCallbackHandler) row ->
                        young.remove(new GroupVersion(row.getString("signature"), row.getString("app_version"))));
        var writes = new Writes();
        young.forEach(it -> saveSessions(writes, app, it, sessions(app, it)));
        writes.send(bulk);
    }

    /** Recounts those that traces have moved out of, and deletes any that has none left. */
    void countLeft(int app, Set<GroupVersion> left) {
        var writes = new Writes();
        for (GroupVersion it : left) {
            int sessions = sessions(app, it);
            if (sessions == 0) {
                writes.add(
                        "delete from leak_versions where app_number = ? and signature = ? and app_version = ?",
                        app,
                        it.signature(),
                        it.version());
            } else {
                saveSessions(writes, app, it, sessions);
            }
        }
        writes.send(bulk);
    }

    private int sessions(int app, GroupVersion of) {
        return jdbc.sql("""
                select count(*) from (
                    select distinct session_key from leaks
                    where app_number = ? and signature = ? and app_version = ? and origin <> 'logcat' limit ?) counted""")
                .params(app, of.signature(), of.version(), ESTABLISHED)
                .query(Integer.class)
                .single();
    }

    private static void saveSessions(Writes writes, int app, GroupVersion of, int sessions) {
        writes.add(
                "update leak_versions set sessions = ? where app_number = ? and signature = ? and app_version = ?",
                sessions,
                app,
                of.signature(),
                of.version());
    }

    /** Call it for the groups that have just changed. A group that a person has marked is never turned out. */
    void enforce(int app, List<String> signatures) {
        Map<String, Object> values = Map.of(
                "app",
                app,
                "signatures",
                signatures.toArray(String[]::new),
                "groups",
                settings.maxGroups(),
                "versions",
                settings.maxVersions());
        jdbc.sql("""
                delete from leak_versions where app_number = :app and signature = any(:signatures) and (signature, app_version) in (
                    select signature, app_version from (
                        select *, row_number() over (partition by signature order by sessions desc, first_at) as place
                        from leak_versions where app_number = :app and signature = any(:signatures)) ranked
                    where place > :versions)""").params(values).update();
        jdbc.sql("update leak_groups g set last_stored_at = now(), " + TOTALS
                        + " where app_number = :app and signature = any(:signatures)")
                .params(values)
                .update();
        jdbc.sql("""
                delete from leak_groups where app_number = :app and signature = any(array(
                    select signature from leak_groups where app_number = :app
                    order by num_nonnulls(status_at, note, ticket) > 0 desc, sessions desc, first_stored_at, signature offset :groups))
                  and num_nonnulls(status_at, note, ticket) = 0""").params(values).update();
    }

    /**
     * Deletes the groups and versions that nothing has reported, and nobody has marked, for as long as leaks are kept.
     */
    @Scheduled(initialDelay = 7, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    public void expire() {
        for (int app : jdbc.sql("select distinct app_number from leak_groups")
                .query(Integer.class)
                .set()) {
            transaction.executeWithoutResult(status -> expire(app));
        }
    }

    private void expire(int app) {
        GroupingQueue.lock(app).take(jdbc);
        Map<String, Object> values = Map.of("app", app, "start", Rows.timestamp(cutoffs.rollupStart()));
        int versions = jdbc.sql("delete from leak_versions where app_number = :app and last_at < :start")
                .params(values)
                .update();
        int groups = jdbc.sql("""
                delete from leak_groups g where app_number = :app and greatest(last_stored_at, status_at) < :start
                  and not exists (select from leak_versions v where (v.app_number, v.signature) = (g.app_number, g.signature))""").params(values).update();
        if (versions + groups > 0) {
            jdbc.sql("update leak_groups g set " + TOTALS + " where app_number = :app")
                    .params(values)
                    .update();
            log.info(
                    "Deleted {} leak groups of app number {}, and {} of its groups' versions, that are past retention",
                    groups,
                    app,
                    versions);
        }
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("leak_versions", 2000), new AppTable("leak_groups", 2000));
    }
}
