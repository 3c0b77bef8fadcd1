package dev.headroom.recaps;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Rows;
import dev.headroom.database.Writes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Which recaps are out of date. Whoever changes rows adds marks in the same transaction. */
@Component
public class RecapMarks {
    /** It names an hour or a session. */
    public record Mark(
            int app,
            String subject,
            @Nullable Instant hour,
            @Nullable UUID sessionKey) {
        public static Mark ofHour(int app, RecapSubject<?> subject, long millisWithin) {
            return new Mark(
                    app, subject.name(), Instant.ofEpochMilli(millisWithin).truncatedTo(ChronoUnit.HOURS), null);
        }

        /** For all hours in which the session has rows. They are looked up later, which spares the writer that. */
        public static Mark ofSession(int app, RecapSubject<?> subject, UUID sessionKey) {
            return new Mark(app, subject.name(), null, sessionKey);
        }
    }

    /** The marks of one app and subject: those on the hours of a day or, without a day, those on sessions. */
    record Pending(int app, String subject, @Nullable Instant day) {}

    private static final int SESSIONS_AT_ONCE = 5000;

    /**
     * Citus commits on its coordinator, where the marks are, a moment before it does on the workers, where the rows
     * are. A transaction keeps the lock on its own id until it has done both.
     */
    private static final String WRITER_HAS_ENDED =
            "xmin <> all(array(select transactionid from pg_locks where transactionid is not null))";

    private static final BulkInsert.Statement<Mark> INSERT = new BulkInsert<Mark>("recap_marks")
            .integer("app_number", Mark::app)
            .text("subject", Mark::subject)
            .time("hour", mark -> mark.hour() == null ? null : mark.hour().toEpochMilli())
            .uuid("session_key", Mark::sessionKey)
            .build();

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;

    RecapMarks(JdbcClient jdbc, JdbcTemplate bulk) {
        this.jdbc = jdbc;
        this.bulk = bulk;
    }

    public static void add(Writes writes, Collection<Mark> marks) {
        INSERT.addTo(writes, Set.copyOf(marks));
    }

    /** Marks these sessions, in the caller's transaction. */
    public void addSessions(int app, RecapSubject<?> subject, Stream<UUID> sessionKeys) {
        INSERT.run(
                bulk,
                sessionKeys
                        .distinct()
                        .map(key -> Mark.ofSession(app, subject, key))
                        .toList());
    }

    /** Marks the hours in which these sessions have rows just now. Call it before any of those rows is deleted. */
    public void addHoursOf(int app, RecapSubject<?> subject, UUID... sessionKeys) {
        INSERT.run(
                bulk,
                hoursOf(subject, sessionKeys).stream()
                        .map(hour -> new Mark(app, subject.name(), hour, null))
                        .toList());
    }

    /** Empty if there is a backlog of marks. It changes nothing. */
    Optional<Set<Instant>> markedHours(int app, RecapSubject<?> subject) {
        List<Mark> marks = jdbc.sql("select distinct * from recap_marks where app_number = ? and subject = ? limit ?")
                .params(app, subject.name(), SESSIONS_AT_ONCE)
                .query((row, i) -> new Mark(
                        app, subject.name(), optionalTime(row, "hour"), row.getObject("session_key", UUID.class)))
                .list();
        if (marks.size() == SESSIONS_AT_ONCE) {
            return Optional.empty();
        }
        Set<Instant> hours = new HashSet<>();
        marks.stream().map(Mark::hour).filter(Objects::nonNull).forEach(hours::add);
        UUID[] sessionKeys =
                marks.stream().map(Mark::sessionKey).filter(Objects::nonNull).toArray(UUID[]::new);
        if (sessionKeys.length > 0) {
            hours.addAll(hoursOf(subject, sessionKeys));
        }
        return Optional.of(hours);
    }

    List<Pending> onSessions() {
        return pending("select distinct app_number, subject, hour as day from recap_marks where hour is null");
    }

    /** The apps take turns, each with its newest days first. */
    List<Pending> onDays() {
        return pending("""
                select * from (
                    select distinct app_number, subject, date_trunc('day', hour) as day from recap_marks where hour is not null) days
                order by row_number() over (partition by app_number order by day desc) limit 1000""");
    }

    /** Replaces some marks on sessions by marks on their hours. True if there may be more. */
    boolean resolveSome(int app, RecapSubject<?> subject) {
        List<UUID> sessionKeys = jdbc.sql("""
                delete from recap_marks where ctid = any(array(
                    select ctid from recap_marks where app_number = ? and subject = ? and hour is null and %s limit ?))
                returning session_key""".formatted(WRITER_HAS_ENDED))
                .params(app, subject.name(), SESSIONS_AT_ONCE)
                .query((row, i) -> row.getObject(1, UUID.class))
                .list();
        addHoursOf(app, subject, sessionKeys.toArray(UUID[]::new));
        return sessionKeys.size() == SESSIONS_AT_ONCE;
    }

    /** Deletes the marks on a day's hours, and returns those. A change that this does not see keeps its own mark. */
    List<Instant> take(int app, RecapSubject<?> subject, Instant day) {
        return jdbc.sql("""
                with taken as (
                    delete from recap_marks where app_number = ? and subject = ? and date_trunc('day', hour) = ? and %s
                    returning hour)
                select distinct hour from taken""".formatted(WRITER_HAS_ENDED))
                .params(app, subject.name(), Rows.timestamp(day))
                .query((row, i) -> Rows.instant(row, "hour"))
                .list();
    }

    private List<Instant> hoursOf(RecapSubject<?> subject, UUID[] sessionKeys) {
        return jdbc.sql(subject.hoursOfSessions())
                .param("keys", sessionKeys)
                .query((row, i) -> row.getObject(1, OffsetDateTime.class).toInstant())
                .list();
    }

    private List<Pending> pending(String sql) {
        return jdbc.sql(sql)
                .query((row, i) ->
                        new Pending(row.getInt("app_number"), row.getString("subject"), optionalTime(row, "day")))
                .list();
    }

    private static @Nullable Instant optionalTime(ResultSet row, String column) throws SQLException {
        return row.getObject(column) == null ? null : Rows.instant(row, column);
    }
}
