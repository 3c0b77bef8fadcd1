package dev.headroom.grouping;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What waits to be grouped, for each app apart. It works in the caller's transaction. */
@Component
public class GroupingQueue {
    /** Stored in lower case. */
    public enum Subject {
        OOMS,
        LEAKS;

        private static Subject fromRow(ResultSet row) throws SQLException {
            return valueOf(row.getString("subject").toUpperCase(Locale.ROOT));
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Entry(long id, Subject subject, QueuedReports reports) {}

    /**
     * Work that is too large for one turn.
     *
     * @param version whose reports from {@code before} back are to be queued; null to convert those that 0.1.0 stored
     */
    record Walk(long id, Subject subject, @Nullable String version, Instant before) {}

    private record Added(Subject subject, QueuedReports reports) {}

    /** Later than any report. */
    private static final Instant END_OF_TIME = Instant.parse("+200000-01-01T00:00:00Z");

    private static final BulkInsert.Statement<Added> INSERT = new BulkInsert<Added>("grouping_queue")
            .text("subject", Added::subject)
            .integer("app_number", row -> row.reports().build().app())
            .text("app_version", row -> row.reports().build().version())
            .text("build", row -> row.reports().build().name())
            .uuid("session_key", row -> row.reports().sessionKey())
            .bigint("batch_id", row -> row.reports().batchId())
            .uuid("digest", row -> row.reports().digest())
            .build();

    private final JdbcClient jdbc;

    GroupingQueue(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Held by whoever changes or deletes an app's stored reports or groups, after any session's lock. Ingest only adds
     * rows, and never waits for it.
     */
    public static Lock lock(int app) {
        return new Lock("GROUPING " + app);
    }

    public static void add(Writes writes, Subject subject, Collection<QueuedReports> reports) {
        INSERT.addTo(
                writes,
                reports.stream()
                        .distinct()
                        .map(each -> new Added(subject, each))
                        .toList());
    }

    /** Has all reports of a version grouped anew. Quick, since they are looked up later, a day at a time. */
    public void addVersion(int app, String version) {
        for (Subject subject : Subject.values()) {
            jdbc.sql("insert into grouping_queue (app_number, subject, app_version) values (?, ?, ?)")
                    .params(app, subject.toString(), version)
                    .update();
        }
    }

    /** Hops from app to app along the index, where {@code select distinct} would read all of a long queue. */
    List<Integer> appsWaiting() {
        return jdbc.sql("""
                with recursive waiting (app) as (
                    select min(app_number) from grouping_queue
                    union all
                    select (select min(app_number) from grouping_queue where app_number > app) from waiting where app is not null)
                select app from waiting where app is not null""").query((row, i) -> row.getInt("app")).list();
    }

    /** The newest come first, so that fresh reports don't wait behind a long regrouping. */
    List<Entry> newest(int app, int most) {
        return jdbc.sql(
                        "select * from grouping_queue where app_number = ? and session_key is not null order by id desc limit ?")
                .params(app, most)
                .query((row, i) -> new Entry(row.getLong("id"), Subject.fromRow(row), QueuedReports.fromRow(row)))
                .list();
    }

    Optional<Walk> newestWalk(int app) {
        return jdbc.sql(
                        "select * from grouping_queue where app_number = ? and session_key is null order by id desc limit 1")
                .param(app)
                .query((row, i) -> new Walk(
                        row.getLong("id"),
                        Subject.fromRow(row),
                        row.getString("app_version"),
                        row.getObject("before") == null ? END_OF_TIME : Rows.instant(row, "before")))
                .optional();
    }

    void advance(int app, Walk walk, Instant before) {
        jdbc.sql("update grouping_queue set before = ? where app_number = ? and id = ?")
                .params(Rows.timestamp(before), app, walk.id())
                .update();
    }

    void remove(int app, List<Long> ids) {
        jdbc.sql("delete from grouping_queue where app_number = ? and id = any(?)")
                .params(app, ids.toArray(Long[]::new))
                .update();
    }

    boolean holdsAny(int app, List<Long> ids) {
        return jdbc.sql("select exists (select from grouping_queue where app_number = ? and id = any(?))")
                .params(app, ids.toArray(Long[]::new))
                .query(Boolean.class)
                .single();
    }
}
