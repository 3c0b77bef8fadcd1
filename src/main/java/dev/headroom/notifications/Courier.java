package dev.headroom.notifications;

import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Empties the outbox. Each webhook with messages due has a thread of its own, so a slow receiver delays no other. */
@Component
class Courier {
    private static final Logger log = LoggerFactory.getLogger(Courier.class);

    private final Set<UUID> beingServed = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(new CustomizableThreadFactory("webhook-"));
    private final Webhooks webhooks;
    private final Outbox outbox;
    private final WebhookClient client;
    private final Clock clock;

    Courier(Webhooks webhooks, Outbox outbox, WebhookClient client, Clock clock) {
        this.webhooks = webhooks;
        this.outbox = outbox;
        this.client = client;
        this.clock = clock;
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
    void dispatch() {
        try {
            for (UUID id : outbox.webhooksWithMessagesDue()) {
                if (beingServed.add(id)) {
                    threads.execute(() -> serve(id));
                }
            }
        } catch (RuntimeException e) {
            log.debug("Webhooks wait for the database", e);
        }
    }

    private void serve(UUID id) {
        try {
            webhooks.find(id).ifPresent(webhook -> {
                while (!threads.isShutdown() && deliverNext(webhook)) {}
            });
        } catch (RuntimeException e) {
            log.warn("The messages of webhook {} can't be sent just now: {}", id, e.toString());
        } finally {
            beingServed.remove(id);
        }
    }

    /** False if none was due or the receiver failed. The next dispatch goes on from there. */
    private boolean deliverNext(Webhook webhook) {
        Outbox.Claimed message = outbox.claimNext(webhook.id()).orElse(null);
        if (message == null) {
            return false;
        }
        Map<String, String> headers = webhook.secret().headers(message.messageId(), clock.instant(), message.body());
        Optional<String> error = client.post(webhook.address(), headers, message.body());
        if (error.isEmpty()) {
            outbox.delivered(message);
            return true;
        }
        outbox.failed(message, error.get());
        if (message.attempts() == 0) {
            log.warn("A message to {} failed, and will be tried again: {}", webhook.address(), error.get());
        }
        return false;
    }

    /** An attempt that is cut off after the receiver took the message would be repeated. */
    @PreDestroy
    void finishAttempts() throws InterruptedException {
        threads.shutdown();
        threads.awaitTermination(WebhookClient.TIMEOUT.toSeconds() + 1, TimeUnit.SECONDS);
    }
}
