package dev.headroom.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** An ingest key is public, so each app gets only so many requests a second from each replica. */
@Component
public class RateLimits {
    private final IngestSettings settings;

    /** An {@link App} includes its limit, so a changed limit gets a new bucket. Each holds a second's requests. */
    private final Map<App, Bucket> buckets = new ConcurrentHashMap<>();

    RateLimits(IngestSettings settings) {
        this.settings = settings;
    }

    public void check(App app) {
        int rate = requireNonNullElse(app.batchesPerSecond(), settings.batchesPerSecond());
        Bucket bucket = buckets.computeIfAbsent(
                app,
                added -> Bucket.builder()
                        .addLimit(limit -> limit.capacity(rate).refillGreedy(rate, Duration.ofSeconds(1)))
                        .build());
        if (!bucket.tryConsume(1)) {
            throw new Refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    app.id() + " is over its limit of " + rate
                            + " batches a second. Send the same request again later.");
        }
    }
}
