package dev.headroom.ooms;

import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.recaps.Recaps;
import dev.headroom.rollup.AdmittedValues;
import dev.headroom.rollup.Rollups;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.OomKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The first fatal OOM of each session, which is the one that it died of, and the screen that this names. */
@Component
public class FatalOoms {
    static final String ITS_DEATH = "o.session_key = s.key and o.at = s.oom_at and o.fatal";

    private static final String FIRST_OF_EACH_DAY = """
            select group_at, group_values, oom_kind, screen, count(*) as ooms from (
                select distinct on (group_at, group_values, install, day)
                       %s, %s collate "C" as install, date_trunc('day', s.started_at, 'UTC') as day, s.oom_kind, o.screen
                from sessions s left join ooms o on %s
                where %s and s.oom_kind is not null
                order by group_at, group_values, install, day, s.started_at, s.key, o.screen) died
            group by 1, 2, 3, 4""";

    /** So many of a group's OOMs were of one kind on one screen. */
    public record Alike(
            GroupKey group, OomKind kind, @Nullable String screen, long ooms) {}

    private final JdbcClient jdbc;
    private final Rollups rollups;
    private final AdmittedValues admitted;
    private final Recaps recaps;
    private final DeathSubject subject;

    FatalOoms(JdbcClient jdbc, Rollups rollups, AdmittedValues admitted, Recaps recaps, DeathSubject subject) {
        this.jdbc = jdbc;
        this.rollups = rollups;
        this.admitted = admitted;
        this.recaps = recaps;
        this.subject = subject;
    }

    /** Of the sessions that started in a query's window, only an install's first death of each UTC day. */
    public List<Alike> oncePerInstallAndDay(Query query) {
        return fromRecaps(query).orElseGet(() -> fromRows(rollups.sessionRows(query)));
    }

    private Optional<List<Alike>> fromRecaps(Query query) {
        if (admitted.capsADimensionOf(query)) {
            return Optional.empty();
        }
        return recaps.sum(subject, query, cohort -> cohort.groupIn(query), topic -> true)
                .map(FatalOoms::firstDeaths);
    }

    private static List<Alike> firstDeaths(Map<GroupKey, Map<String, DeathCell>> sums) {
        List<Alike> firsts = new ArrayList<>();
        sums.forEach((group, cells) -> {
            DeathCell.countFirstOfEachDay(cells.values(), install -> true);
            cells.forEach((text, cell) -> {
                OomTopic topic = OomTopic.parse(text);
                if (cell.counted() > 0) {
                    firsts.add(new Alike(group, topic.kind(), topic.screen(), cell.counted()));
                }
            });
        });
        return firsts;
    }

    private static List<Alike> fromRows(SessionSql sql) {
        return sql.statement(FIRST_OF_EACH_DAY.formatted(
                        sql.group("s.started_at"), SessionSql.INSTALL, ITS_DEATH, sql.where("s.started_at")))
                .query((row, i) -> new Alike(
                        sql.key(row),
                        OomKind.of(row.getString("oom_kind")),
                        row.getString("screen"),
                        row.getLong("ooms")))
                .list();
    }

    public @Nullable String screenOfDeath(StoredSession session) {
        return session.outcome().oomKind() == null
                ? null
                : screens(List.of(session.key())).get(session.key());
    }

    /** By the session's key. A session whose OOM names no screen is left out. */
    public Map<UUID, String> screens(Collection<UUID> sessionKeys) {
        Map<UUID, String> screens = new HashMap<>();
        jdbc.sql(
                        "select s.key, min(o.screen) from sessions s join ooms o on " + ITS_DEATH
                                + " where s.key = any(:keys) and o.session_key = any(:keys) and o.screen is not null group by 1")
                .param("keys", sessionKeys.toArray(UUID[]::new))
                .query((RowCallbackHandler) row -> screens.put(row.getObject(1, UUID.class), row.getString(2)));
        return screens;
    }
}
