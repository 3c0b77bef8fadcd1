package dev.headroom.ingest.json;

import dev.headroom.apps.App;
import dev.headroom.database.Retention;
import dev.headroom.http.Body;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import dev.headroom.ingest.Door;
import dev.headroom.ingest.Funnel;
import dev.headroom.ingest.IngestMeters;
import dev.headroom.ingest.Rejection;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** {@code POST /api/v1/batches}. */
@Component
public class BatchDoor implements Door {
    /**
     * The answer to a batch, given after its commit.
     *
     * @param sdk comes before the lists, since a phone reads only the start of a long answer
     * @param ignored the fields that Headroom does not know
     */
    public record Receipt(
            int stored, boolean duplicate, SdkInstructions sdk, List<Rejection> rejected, List<String> ignored) {}

    private final Funnel funnel;
    private final IngestMeters meters;
    private final Retention retention;
    private final SdkInstructions.Source instructions;
    private final Clock clock;

    BatchDoor(
            Funnel funnel, IngestMeters meters, Retention retention, SdkInstructions.Source instructions, Clock clock) {
        this.funnel = funnel;
        this.meters = meters;
        this.retention = retention;
        this.instructions = instructions;
        this.clock = clock;
    }

    @Override
    public void checkType(String mediaType) {
        // The form type is what curl sends when told nothing.
        if (!mediaType.endsWith("json")
                && !mediaType.isEmpty()
                && !mediaType.equals(MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
            throw new Refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "A batch is application/json, not " + mediaType + ". OTLP goes to /v1/logs.");
        }
    }

    @Override
    public CompletableFuture<Reply> accept(App app, Body body, String mediaType) {
        return store(app, body.bytes(), body.size(), clock.millis()).thenApply(Reply::json);
    }

    /** Stores the batch in the first {@code size} bytes of {@code json}. */
    public CompletableFuture<Receipt> store(App app, byte[] json, int size, long receivedAt) {
        BatchJson.Result read = BatchJson.read(json, size, receivedAt, retention);
        SdkInstructions sdk = instructions.instructionsFor(app, read.batch().session());
        return funnel.submit(app, read.batch(), receivedAt, size).thenApply(isNew -> {
            if (isNew) {
                read.rejected().forEach(bad -> meters.rejected(app, bad.kind(), bad.path() + ": " + bad.reason(), 1));
                read.ignored().forEach(field -> meters.ignored(app, "The field " + field + " is unknown.", 1));
            }
            return new Receipt(isNew ? read.batch().events().size() : 0, !isNew, sdk, read.rejected(), read.ignored());
        });
    }
}
