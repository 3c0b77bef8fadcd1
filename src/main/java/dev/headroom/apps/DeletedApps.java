package dev.headroom.apps;

import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The apps that are deleted, and whose rows in {@code apps} remain to say which data must go. */
@Component
public class DeletedApps {
    /**
     * Data can come after the deletion: from a replica that still trusts a key, or at the end of a slow upload. So an
     * app is swept again and again, for far longer than either lasts.
     */
    private static final Duration WATCH = Duration.ofDays(1);

    /** By then every replica has noticed that the keys are gone. */
    private static final Duration BEFORE_FIRST_SWEEP = Duration.ofSeconds(5);

    private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(1);

    /**
     * An app that was deleted within the last day.
     *
     * @param sweptAt when the last complete sweep of its data ended
     */
    public record DeletedApp(
            String id, Instant deletedAt, @Nullable Instant sweptAt) {}

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final Credentials credentials;
    private final Clock clock;

    DeletedApps(JdbcClient jdbc, TransactionTemplate transaction, Credentials credentials, Clock clock) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.credentials = credentials;
        this.clock = clock;
    }

    /**
     * Revokes the app's keys and tokens, and frees its id. A new app of that id gets another number, and so none of the
     * data.
     */
    public void add(App app) {
        transaction.executeWithoutResult(status -> {
            // The lock keeps a new key from slipping in between the next two statements.
            if (jdbc.sql("select 1 from apps where number = ? and deleted_at is null for update")
                    .param(app.number())
                    .query()
                    .optionalValue()
                    .isPresent()) {
                jdbc.sql("delete from credentials where app_id = ?")
                        .param(app.id())
                        .update();
                jdbc.sql("update apps set id = id || ' ' || number, deleted_at = ? where number = ?")
                        .params(Rows.timestamp(clock.instant().truncatedTo(ChronoUnit.MILLIS)), app.number())
                        .update();
            }
        });
        credentials.forget();
    }

    public List<DeletedApp> list() {
        return jdbc
                .sql(
                        "select split_part(id, ' ', 1) as id, deleted_at, swept_at from apps where deleted_at is not null order by deleted_at")
                .query(DeletedApp.class)
                .list()
                .stream()
                .map(Objects::requireNonNull)
                .toList();
    }

    /** The numbers of those that need a sweep. */
    public List<Integer> due() {
        Instant now = clock.instant();
        return jdbc.sql(
                        "select number from apps where deleted_at < ? and (swept_at is null or swept_at < ?) order by deleted_at desc")
                .params(Rows.timestamp(now.minus(BEFORE_FIRST_SWEEP)), Rows.timestamp(now.minus(BETWEEN_SWEEPS)))
                .query((row, i) -> row.getInt(1))
                .list();
    }

    /** Makes the replicas that sweep an app take turns, until the caller's transaction ends. */
    public void lock(int app) {
        jdbc.sql("select from apps where number = ? for no key update")
                .param(app)
                .query(row -> {});
    }

    /** Notes a complete sweep, and forgets an app that has been watched for long enough. */
    public void swept(int app) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        jdbc.sql("delete from apps where number = ? and deleted_at < ?")
                .params(app, Rows.timestamp(now.minus(WATCH)))
                .update();
        jdbc.sql("update apps set swept_at = ? where number = ?")
                .params(Rows.timestamp(now), app)
                .update();
    }
}
