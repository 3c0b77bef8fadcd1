package dev.headroom.dumps;

import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/**
 * Reads one upload without holding a thread. A refusal is sent at once, and the rest of the body is then read and
 * dropped: many clients look for an answer only after their last byte, and would else see just a broken connection.
 */
final class UploadExchange implements ReadListener, AsyncListener {
    private static final Duration TIMEOUT = Duration.ofHours(1);

    /** Longer than for a batch: each try costs a phone the whole file. */
    private static final String RETRY_SECONDS = "60";

    /** Written by many threads, and read by none. */
    private static final byte[] DROPPED = new byte[1 << 16];

    private final AsyncContext async;
    private final HttpServletResponse response;
    private final ServletInputStream in;
    private volatile @Nullable Upload upload;
    private long droppedBytes;
    private boolean answered;

    private UploadExchange(HttpServletRequest request) throws IOException {
        async = request.startAsync();
        response = (HttpServletResponse) async.getResponse();
        in = async.getRequest().getInputStream();
    }

    /** Streams the body into the upload that {@code admission} gives, unless that throws. */
    static void start(HttpServletRequest request, Supplier<Upload> admission) throws IOException {
        var exchange = new UploadExchange(request);
        exchange.async.setTimeout(TIMEOUT.toMillis());
        exchange.async.addListener(exchange);
        try {
            exchange.upload = admission.get();
        } catch (RuntimeException e) {
            exchange.answer(Refusal.of(e).reply());
        }
        exchange.in.setReadListener(exchange);
    }

    @Override
    public void onDataAvailable() throws IOException {
        while (!in.isFinished() && in.isReady()) {
            Upload open = upload;
            if (open != null) {
                try {
                    open.readFrom(in);
                } catch (RuntimeException e) {
                    answer(Refusal.of(e).reply());
                }
            } else {
                droppedBytes += in.read(DROPPED);
                if (droppedBytes > Upload.MAX_BYTES) {
                    complete();
                    return;
                }
            }
        }
    }

    @Override
    public void onAllDataRead() {
        Upload open = upload;
        if (open == null) {
            complete();
            return;
        }
        CompletableFuture<Uploads.DumpReceipt> receipt;
        try {
            receipt = open.finish();
        } catch (RuntimeException e) {
            receipt = CompletableFuture.failedFuture(e);
        }
        var unused = receipt.whenComplete((done, failure) -> {
            answer(failure == null ? accepted(done) : Refusal.of(failure).reply());
            complete();
        });
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        answer(Refusal.unavailable("The upload took over an hour. Gzip the dump, and send it again.")
                .reply());
        complete();
    }

    @Override
    public void onError(Throwable failure) {
        answer(Refusal.unavailable("The dump did not arrive whole. Send it again.")
                .reply());
        complete();
    }

    @Override
    public void onError(AsyncEvent event) {
        onError(event.getThrowable());
    }

    @Override
    public void onComplete(AsyncEvent event) {
        synchronized (this) {
            // From here on, the response object may belong to another request.
            answered = true;
        }
        endUpload();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private static Reply accepted(Uploads.DumpReceipt receipt) {
        Reply json = Reply.json(receipt);
        return new Reply(HttpStatus.ACCEPTED.value(), json.contentType(), json.body());
    }

    private void answer(Reply reply) {
        endUpload();
        synchronized (this) {
            if (answered) {
                return;
            }
            answered = true;
            try {
                reply.writeTo(response);
                if (response.containsHeader(HttpHeaders.RETRY_AFTER)) {
                    response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
                }
                response.setContentLength(reply.body().length);
                // After the last byte, complete() follows at once and sends it.
                if (!in.isFinished()) {
                    response.flushBuffer();
                }
            } catch (IOException | IllegalStateException e) {
                // The client has gone. It will retry, and hear "duplicate".
            }
        }
    }

    private void endUpload() {
        Upload open = upload;
        upload = null;
        if (open != null) {
            open.end();
        }
    }

    private void complete() {
        try {
            async.complete();
        } catch (IllegalStateException e) {
            // The connection failed meanwhile, and Tomcat has ended the request.
        }
    }
}
