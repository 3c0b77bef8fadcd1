package dev.headroom.leaks;

import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.recaps.BuildTopics;
import dev.headroom.recaps.Recaps;
import dev.headroom.releases.BuildReports;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The builds that have leak traces for a mapping to restore. */
@Component
public class TracesByBuild {
    private final JdbcClient jdbc;
    private final Recaps recaps;
    private final TraceSubject subject;

    TracesByBuild(JdbcClient jdbc, Recaps recaps, TraceSubject subject) {
        this.jdbc = jdbc;
        this.recaps = recaps;
        this.subject = subject;
    }

    /** The builds that reported most come first. */
    public List<BuildReports> count(Query query, int limit) {
        return BuildTopics.busiest(recaps, subject, query, limit, TraceCell::traces, TraceCell::lastAt)
                .orElseGet(() -> countRows(query, limit));
    }

    private List<BuildReports> countRows(Query query, int limit) {
        SessionSql sql = new SessionSql(jdbc, query).ofFleet();
        return sql.statement("""
                select s.app_version, s.build, count(*) as reports, max(l.at) as last_at
                from leaks l join sessions s on s.key = l.session_key
                where l.app_number = :app and %s
                group by 1, 2 order by 3 desc, 1, 2 limit :limit""".formatted(sql.where("l.at")))
                .param("limit", limit)
                .query((row, i) -> BuildReports.fromRow(row))
                .list();
    }
}
