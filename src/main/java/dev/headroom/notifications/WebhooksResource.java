package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.http.PublicUrl;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

@RestController
@RequestMapping("/api/v1/apps/{app}/webhooks")
@Tag(name = "Notifications")
class WebhooksResource {
    private static final Event SAMPLE = new Event(
            "", List.of(), "A test from Headroom", "This webhook works. Nothing has happened to the app.", "overview");

    /** {@code format} is {@code json}, which is the default, or {@code slack}. */
    record NewWebhook(@Nullable String url, @Nullable String format) {
        /** Spring logs a request's body at the debug level. */
        @Override
        public String toString() {
            return "a webhook";
        }
    }

    /**
     * @param url without its path, which may be a secret
     * @param publicUrl where its messages' links lead
     * @param secret given once, in the answer that creates it
     * @param deliveries the latest, newest first
     */
    record ShownWebhook(
            UUID id,
            String url,
            WebhookFormat format,
            String publicUrl,
            Instant createdAt,
            @Nullable String secret,
            List<Delivery> deliveries) {
        static ShownWebhook of(Webhook webhook, @Nullable String secret, List<Delivery> deliveries) {
            return new ShownWebhook(
                    webhook.id(),
                    webhook.address().toString(),
                    webhook.format(),
                    webhook.publicUrl(),
                    webhook.createdAt(),
                    secret,
                    deliveries);
        }
    }

    record WebhookList(List<ShownWebhook> webhooks) {}

    private final Webhooks webhooks;
    private final Outbox outbox;
    private final WebhookClient client;
    private final Courier courier;
    private final Clock clock;

    WebhooksResource(Webhooks webhooks, Outbox outbox, WebhookClient client, Courier courier, Clock clock) {
        this.webhooks = webhooks;
        this.outbox = outbox;
        this.client = client;
        this.courier = courier;
        this.clock = clock;
    }

    @Operation(summary = "Add a webhook, whose format is json or slack")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    ShownWebhook addWebhook(App app, @RequestBody NewWebhook body, HttpServletRequest request) {
        ReceiverAddress address = ReceiverAddress.parse(body.url());
        WebhookFormat format = body.format() == null ? WebhookFormat.JSON : WebhookFormat.named(body.format());
        client.refuseLinkLocal(address);
        Webhook added = webhooks.add(app, address, format, origin(request));
        return ShownWebhook.of(added, added.secret().text(), List.of());
    }

    @Operation(summary = "List the webhooks, each with its last deliveries and their errors")
    @GetMapping
    WebhookList listWebhooks(App app) {
        return new WebhookList(webhooks.of(app).stream()
                .map(webhook -> ShownWebhook.of(webhook, null, outbox.latest(webhook)))
                .toList());
    }

    @Operation(summary = "Send a sample message. The list of webhooks shows how it fares")
    @PostMapping("/{id}/test")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Delivery testWebhook(App app, @PathVariable UUID id) {
        var sample = new Message(UUID.randomUUID(), EventType.TEST, app, clock.instant(), List.of(SAMPLE));
        Delivery queued = outbox.add(webhooks.get(app, id), sample);
        courier.dispatch();
        return queued;
    }

    @Operation(summary = "Delete a webhook, and its messages that still wait")
    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteWebhook(App app, @PathVariable UUID id) {
        webhooks.delete(app, id);
    }

    /**
     * Only an admin's request can say where Headroom is: a device's could name any host. A browser states the address
     * that its user sees, whatever proxy stands between.
     */
    private static String origin(HttpServletRequest request) {
        String stated = request.getHeader(HttpHeaders.ORIGIN);
        return stated != null && PublicUrl.isOrigin(stated)
                ? stated
                : ServletUriComponentsBuilder.fromContextPath(request).toUriString();
    }
}
