package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The messages that wait to be delivered, and those that lately were. */
@Component
class Outbox {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    /**
     * About a day's, at those pauses. Counting them, and not the time, keeps a message through Headroom's own outage.
     */
    private static final int MAX_ATTEMPTS = 100;

    /** After this, an attempt that has not ended died with its replica. */
    private static final Duration LEASE = WebhookClient.TIMEOUT.multipliedBy(3);

    private static final Duration KEPT_FOR = Duration.ofDays(30);
    private static final int LISTED = 20;

    /** A message that this replica alone may send for now. */
    record Claimed(UUID webhookId, UUID messageId, String body, int attempts) {}

    private final JdbcClient jdbc;
    private final Clock clock;

    Outbox(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    Delivery add(Webhook webhook, Message message) {
        return jdbc.sql("""
                insert into webhook_deliveries (webhook_id, message_id, app_number, type, title, body, created_at, next_attempt_at)
                values (:webhook, :message, :app, :type, :title, :body, :at, :at) returning message_id as id, *""")
                .param("webhook", webhook.id())
                .param("message", message.id())
                .param("app", message.app().number())
                .param("type", message.type().toString())
                .param("title", message.title())
                .param("body", webhook.format().body(message, webhook.publicUrl()))
                .param("at", Rows.timestamp(message.at()))
                .query(Delivery.class)
                .single();
    }

    int messagesSince(App app, EventType type, Instant since) {
        return jdbc.sql(
                        "select count(distinct message_id) from webhook_deliveries where app_number = ? and type = ? and created_at > ?")
                .params(app.number(), type.toString(), Rows.timestamp(since))
                .query(Integer.class)
                .single();
    }

    /** The newest first. */
    List<Delivery> latest(Webhook webhook) {
        return jdbc
                .sql(
                        "select message_id as id, * from webhook_deliveries where webhook_id = ? order by position desc limit ?")
                .params(webhook.id(), LISTED)
                .query(Delivery.class)
                .list()
                .stream()
                .map(Objects::requireNonNull)
                .toList();
    }

    List<UUID> webhooksWithMessagesDue() {
        return jdbc.sql("select distinct webhook_id from webhook_deliveries where next_attempt_at <= ?")
                .param(Rows.timestamp(clock.instant()))
                .query((row, i) -> row.getObject(1, UUID.class))
                .list();
    }

    /** A message that has not been tried comes before those that keep failing. */
    Optional<Claimed> claimNext(UUID webhookId) {
        Instant now = clock.instant();
        return jdbc.sql("""
                update webhook_deliveries set next_attempt_at = :leaseEnd
                where webhook_id = :webhook and message_id = (
                    select message_id from webhook_deliveries where webhook_id = :webhook and next_attempt_at <= :now
                    order by attempts, position limit 1 for update skip locked)
                returning webhook_id, message_id, body, attempts""")
                .param("webhook", webhookId)
                .param("now", Rows.timestamp(now))
                .param("leaseEnd", Rows.timestamp(now.plus(LEASE)))
                .query(Claimed.class)
                .optional();
    }

    void delivered(Claimed claimed) {
        jdbc.sql("""
                update webhook_deliveries set attempts = attempts + 1, delivered_at = ?, next_attempt_at = null
                where webhook_id = ? and message_id = ?""")
                .params(Rows.timestamp(clock.instant()), claimed.webhookId, claimed.messageId)
                .update();
    }

    /** The pause doubles with each attempt. */
    void failed(Claimed claimed, String error) {
        Duration pause =
                Collections.min(List.of(FIRST_PAUSE.multipliedBy(1L << Math.min(claimed.attempts, 20)), LONGEST_PAUSE));
        jdbc.sql("""
                update webhook_deliveries
                set attempts = attempts + 1, error = ?, next_attempt_at = case when attempts + 1 < ? then ?::timestamptz end
                where webhook_id = ? and message_id = ? and delivered_at is null""")
                .params(
                        error,
                        MAX_ATTEMPTS,
                        Rows.timestamp(clock.instant().plus(pause)),
                        claimed.webhookId,
                        claimed.messageId)
                .update();
    }

    @Scheduled(initialDelay = 4, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void expire() {
        jdbc.sql("delete from webhook_deliveries where created_at < ?")
                .param(Rows.timestamp(clock.instant().minus(KEPT_FOR)))
                .update();
    }
}
