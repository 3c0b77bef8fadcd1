package dev.headroom.ingest.otlp;

import com.google.protobuf.UnsafeByteOperations;
import dev.headroom.apps.App;
import dev.headroom.database.Retention;
import dev.headroom.http.Body;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import dev.headroom.http.Shares;
import dev.headroom.ingest.Admission;
import dev.headroom.ingest.Door;
import dev.headroom.ingest.Funnel;
import dev.headroom.ingest.IngestMeters;
import dev.headroom.telemetry.Batch;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** {@code POST /v1/logs}: OTLP/HTTP. */
@Component
public class OtlpDoor implements Door {
    /** Records between reading and commit, over all requests. Each takes several times its bytes in the body. */
    private static final int MAX_HELD = 8 * Admission.MAX_EVENTS;
    /** A request has only so many batches in the funnel at once, so that a large one can't fill it. */
    private static final int WINDOW = 512;

    private final Shares room = new Shares(MAX_HELD);
    private final Funnel funnel;
    private final IngestMeters meters;
    private final Counter ignored;
    private final Retention retention;
    private final Clock clock;

    OtlpDoor(Funnel funnel, IngestMeters meters, MeterRegistry registry, Retention retention, Clock clock) {
        this.funnel = funnel;
        this.meters = meters;
        this.retention = retention;
        this.clock = clock;
        ignored = Counter.builder("headroom.otlp.records.ignored")
                .description("OTLP log records that are no session start, OOM, heap snapshot or collection")
                .register(registry);
    }

    @Override
    public void checkType(String mediaType) {
        if (!mediaType.equals(OtlpReplies.PROTOBUF) && !mediaType.equals(OtlpReplies.JSON)) {
            throw new Refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "OTLP is %s or %s, not '%s'.".formatted(OtlpReplies.PROTOBUF, OtlpReplies.JSON, mediaType));
        }
    }

    @Override
    public CompletableFuture<Reply> accept(App app, Body body, String mediaType) {
        long now = clock.millis();
        var export = new OtlpExport(now, retention, room, app.number());
        CompletableFuture<Void> stored;
        try {
            export.read(
                    mediaType.equals(OtlpReplies.JSON)
                            ? OtlpJson.toProtobuf(body.bytes(), body.size())
                            : UnsafeByteOperations.unsafeWrap(body.bytes(), 0, body.size()));
            List<Batch> batches = export.batches();
            stored = store(app, batches, now, body.size() / Math.max(1, batches.size()));
        } catch (RuntimeException | OutOfMemoryError e) {
            stored = CompletableFuture.failedFuture(e);
        }
        return stored.whenComplete((done, failure) -> export.release()).thenApply(done -> {
            ignored.increment(export.ignored());
            meters.ignored(app, "An OTLP record is of no kind that Headroom reads.", export.ignored());
            export.rejections().countIn(meters, app);
            return OtlpReplies.success(export.rejections(), mediaType);
        });
    }

    @Override
    public Reply refuse(Refusal refusal, String mediaType) {
        return OtlpReplies.failure(refusal, mediaType);
    }

    private CompletableFuture<Void> store(App app, List<Batch> batches, long now, int bytesEach) {
        int end = Math.min(WINDOW, batches.size());
        CompletableFuture<Void> window = CompletableFuture.allOf(batches.subList(0, end).stream()
                .map(batch -> funnel.submit(app, batch, now, bytesEach))
                .toArray(CompletableFuture[]::new));
        return end == batches.size()
                ? window
                : window.thenCompose(done -> store(app, batches.subList(end, batches.size()), now, bytesEach));
    }
}
