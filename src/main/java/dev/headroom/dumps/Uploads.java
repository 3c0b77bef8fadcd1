package dev.headroom.dumps;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.headroom.apps.App;
import dev.headroom.database.Lock;
import dev.headroom.http.Places;
import dev.headroom.http.Refusal;
import jakarta.annotation.PreDestroy;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Admits uploads within the limits, and queues each dump once. */
@Component
class Uploads {
    private static final int MAX_AT_ONCE = 128;
    static final int MAX_AT_ONCE_PER_APP = MAX_AT_ONCE / 2;

    private static final Logger log = LoggerFactory.getLogger(Uploads.class);

    /**
     * The answer to an upload, given after its commit.
     *
     * @param corrected whether a duplicate is analysed anew, for what this upload says of it or for a new mapping
     * @param note which of this upload's parameters were not applied
     */
    record DumpReceipt(
            UUID id,
            boolean duplicate,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean corrected,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String note) {}

    private final Places places = new Places(MAX_AT_ONCE, MAX_AT_ONCE_PER_APP);

    /** Unzipping is the one costly step, and a small upload can unzip to gigabytes. */
    private final TurnsByApp finishers = new TurnsByApp(2, "dump-upload-");

    private final DumpRepository rows;
    private final DumpChunks chunks;
    private final DumpQueue queue;
    private final DumpWorkers workers;
    private final RepeatedUploads repeats;
    private final CaptureCounts captures;
    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final DumpSettings settings;

    Uploads(
            DumpRepository rows,
            DumpChunks chunks,
            DumpQueue queue,
            DumpWorkers workers,
            RepeatedUploads repeats,
            CaptureCounts captures,
            JdbcClient jdbc,
            TransactionTemplate transaction,
            DumpSettings settings) {
        this.rows = rows;
        this.chunks = chunks;
        this.queue = queue;
        this.workers = workers;
        this.repeats = repeats;
        this.captures = captures;
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.settings = settings;
    }

    /** {@code declaredBytes} is negative if the sender does not say. The caller must {@link Upload#end} it. */
    Upload begin(App app, DumpSource source, boolean byPerson, long declaredBytes, Instant now) {
        var row = new DumpRow(app, source, now.truncatedTo(ChronoUnit.MILLIS));
        if (!byPerson) {
            captures.checkRoomFor(row);
        }
        checkRoom(app, row.id, Math.max(declaredBytes, 1));
        if (queue.isPastDailyLimit(app)) {
            throw new Refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    app.id() + " has used the " + settings.dailyLimit().toMegabytes()
                            + " MiB of dump results that an app may add in a day (headroom.dumps.daily-limit). Send it again later.");
        }
        if (!places.tryTake(app.number())) {
            throw Refusal.unavailable("Too many dumps are being uploaded at once. Send it again later.");
        }
        try {
            return new Upload(this, rows.save(row).id, app, byPerson);
        } catch (RuntimeException e) {
            places.leave(app.number());
            throw e;
        }
    }

    void append(Upload upload, byte[] chunk) {
        checkRoom(upload.app, upload.id, upload.size());
        if (!chunks.append(upload.id, chunk)) {
            throw stalled();
        }
    }

    CompletableFuture<DumpReceipt> enqueue(Upload upload) {
        return finishers.submit(upload.app.number(), () -> {
            String sha256 = Fingerprint.of(chunks.open(upload.id, upload.size()), Upload.MAX_BYTES);
            DumpReceipt receipt = transaction.execute(status -> enqueueOnce(upload, sha256));
            workers.wake();
            return receipt;
        });
    }

    void end(Upload upload) {
        places.leave(upload.app.number());
        try {
            rows.deleteIfUploading(upload.id);
        } catch (RuntimeException e) {
            log.warn("An unfinished upload stays until its lease ends: {}", e.toString());
        }
    }

    @PreDestroy
    void close() {
        finishers.close();
    }

    private DumpReceipt enqueueOnce(Upload upload, String sha256) {
        // Two copies that end at the same moment take turns here.
        new Lock("dump " + upload.app.number() + " " + sha256).take(jdbc);
        DumpRow row = rows.findByIdAndStatus(upload.id, DumpStatus.UPLOADING).orElseThrow(Uploads::stalled);
        DumpRow earlier = rows.findByAppNumberAndSha256(row.appNumber, sha256).orElse(null);
        if (earlier == null) {
            row.sha256 = sha256;
            row.status = DumpStatus.QUEUED;
            return new DumpReceipt(row.id, false, false, null);
        }
        DumpReceipt receipt = repeats.merge(upload, earlier, row);
        rows.delete(row);
        return receipt;
    }

    private void checkRoom(App app, UUID id, long bytes) {
        long limit = settings.queueLimit().toBytes();
        String limitInWords = settings.queueLimit().toMegabytes()
                + " MiB of dumps that an app may have waiting (headroom.dumps.queue-limit)";
        if (bytes > Upload.MAX_BYTES) {
            throw Upload.overLimit();
        }
        if (bytes > limit) {
            throw Refusal.tooLarge("This dump alone is over the " + limitInWords + ".");
        }
        if (rows.queuedBytes(app.number(), id) + bytes > limit) {
            throw new Refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    app.id() + " would pass the " + limitInWords + ". Send it again later.");
        }
    }

    private static Refusal stalled() {
        return Refusal.unavailable("The upload stalled for minutes, and was dropped. Send it again.");
    }
}
