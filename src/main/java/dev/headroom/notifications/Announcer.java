package dev.headroom.notifications;

import dev.headroom.apps.App;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Turns the events that are news into messages. They enter the outbox in the transaction that notes them as told, so
 * each is told once, whatever crashes and however many replicas find it.
 *
 * <p>Anybody can make up events with an app's key, so each type has a ration of messages. Events that come in a crowd
 * share one, and those past the ration wait for the next. A regression needs no ration, since a person resolved it.
 */
@Component
class Announcer {
    private static final int RATION = 5;
    private static final Duration RATION_PERIOD = Duration.ofHours(6);

    /** More at once are a crowd. */
    private static final int FEW = 3;

    private final WatchedApps watched;
    private final ToldEvents told;
    private final Webhooks webhooks;
    private final Outbox outbox;
    private final TransactionTemplate transaction;
    private final Clock clock;

    Announcer(
            WatchedApps watched,
            ToldEvents told,
            Webhooks webhooks,
            Outbox outbox,
            TransactionTemplate transaction,
            Clock clock) {
        this.watched = watched;
        this.told = told;
        this.webhooks = webhooks;
        this.outbox = outbox;
        this.transaction = transaction;
        this.clock = clock;
    }

    /** {@code found} are all events of the type that hold now, the worst first. */
    void announce(App app, EventType type, List<Event> found) {
        transaction.executeWithoutResult(status -> {
            watched.lock(app);
            Set<String> keys = told.keys(app, type);
            List<Event> news =
                    found.stream().filter(event -> event.isNews(keys)).toList();
            boolean sent = !news.isEmpty() && send(app, type, news);
            told.remember(
                    app,
                    type,
                    sent
                            ? found
                            : found.stream()
                                    .filter(event -> !event.isNews(keys))
                                    .toList());
        });
    }

    /** False if they must wait. */
    private boolean send(App app, EventType type, List<Event> news) {
        Instant now = clock.instant();
        int room = type.isRegression()
                ? Integer.MAX_VALUE
                : Math.min(FEW, RATION - outbox.messagesSince(app, type, now.minus(RATION_PERIOD)));
        List<Webhook> receivers = webhooks.of(app);
        if (room <= 0 || receivers.isEmpty()) {
            return false;
        }
        // An app's first look finds all that has piled up before it had a webhook.
        boolean together = news.size() > room || !watched.wasLookedAt(app);
        for (List<Event> events :
                together ? List.of(news) : news.stream().map(List::of).toList()) {
            var message = new Message(UUID.randomUUID(), type, app, now, events);
            receivers.forEach(webhook -> outbox.add(webhook, message));
        }
        return true;
    }
}
