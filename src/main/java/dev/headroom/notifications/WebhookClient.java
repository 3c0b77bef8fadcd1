package dev.headroom.notifications;

import static java.util.Objects.requireNonNull;

import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.io.CloseMode;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** Posts to receivers. It connects directly, follows no redirect, and reads nothing of an answer but its status. */
@Component
class WebhookClient implements AutoCloseable {
    /** For a whole attempt, so that a receiver which answers a byte at a time can't keep a thread. */
    static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final LinkLocalGuard guard;
    private final Duration timeout;
    private final CloseableHttpClient http;

    @Autowired
    WebhookClient() {
        this(SystemDefaultDnsResolver.INSTANCE, TIMEOUT);
    }

    WebhookClient(DnsResolver names, Duration timeout) {
        this.timeout = timeout;
        guard = new LinkLocalGuard(names);
        http = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(guard)
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .http1Config(Http1Config.custom()
                                        .setMaxHeaderCount(200)
                                        .setMaxLineLength(1 << 16)
                                        .build())
                                .build())
                        // Many webhooks share a host, and none may wait for another's connection.
                        .setMaxConnPerRoute(Integer.MAX_VALUE)
                        .setMaxConnTotal(Integer.MAX_VALUE)
                        .build())
                .setRoutePlanner(new DefaultRoutePlanner(null))
                .setConnectionReuseStrategy((request, response, context) -> false)
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableContentCompression()
                .setUserAgent("Headroom")
                .build();
    }

    /** Tells an admin at once what each attempt would find. A name that is unknown now may be known by then. */
    void refuseLinkLocal(ReceiverAddress address) {
        try {
            guard.resolve(address.host());
        } catch (LinkLocalGuard.LinkLocalHost e) {
            throw Refusal.badRequest(requireNonNull(e.getMessage()));
        } catch (UnknownHostException e) {
            // Its deliveries will say so.
        }
    }

    /** Why it failed, in words that hold no more of the address than its host. Empty if the receiver took it. */
    Optional<String> post(ReceiverAddress address, Map<String, String> headers, String json) {
        var request = new HttpPost(address.uri());
        headers.forEach(request::setHeader);
        request.setEntity(new StringEntity(json, ContentType.APPLICATION_JSON));
        CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(request::cancel);
        try {
            var response = (CloseableHttpResponse) http.executeOpen(null, request, null);
            int status = response.getCode();
            // A plain close() would read the body to its end, and fail if it could not.
            response.close(CloseMode.IMMEDIATE);
            return status / 100 == 2
                    ? Optional.empty()
                    : Optional.of("The receiver answered " + status
                            + (status / 100 == 3 ? ", and redirects are not followed." : "."));
        } catch (IOException | RuntimeException e) {
            return Optional.of(
                    request.isCancelled() ? "No answer came within " + timeout.toSeconds() + " s." : describe(e));
        }
    }

    /** Only these are known to quote neither the address nor what the receiver sent. */
    private static String describe(Exception failure) {
        if (failure instanceof LinkLocalGuard.LinkLocalHost) {
            return requireNonNull(failure.getMessage());
        }
        if (failure instanceof UnknownHostException) {
            return "The host's name is unknown.";
        }
        return failure instanceof SocketException || failure instanceof SSLException
                ? Text.clipped("The connection failed: " + failure.getMessage(), 300)
                : "The receiver gave no valid answer.";
    }

    @Override
    public void close() {
        http.close(CloseMode.IMMEDIATE);
    }
}
