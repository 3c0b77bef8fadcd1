package dev.headroom.http;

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
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** One POST, read and answered without holding a thread: phones send slowly, and answers wait for a commit. */
public final class Exchange implements ReadListener, AsyncListener {
    /**
     * What differs between a small body and a large one.
     *
     * @param tooSlow what a request hears after {@code timeout}
     * @param retryAfter what a 429 or a 503 asks the sender to wait
     * @param drains the places in which a refused body is still read and dropped. Many clients look for an answer only
     *     after their last byte, and would else see just a broken connection. Each holds a connection meanwhile.
     */
    public record Terms(Duration timeout, String tooSlow, Duration retryAfter, Semaphore drains) {}

    /** Past this, no body would have been taken. */
    private static final long MOST_DRAINED_BYTES = Integer.MAX_VALUE;

    /** Written by many threads, and read by none. */
    private static final byte[] DRAIN = new byte[1 << 16];

    private final Terms terms;
    private final Function<Refusal, Reply> refuser;
    private final AsyncContext async;
    private final HttpServletResponse response;
    private final ServletInputStream in;

    /** Null once it is finishing or has ended. Whoever takes it from here must end it. */
    private volatile @Nullable BodyReceiver receiver;

    private volatile boolean draining;
    private long drainedBytes;
    private boolean answered;

    private Exchange(HttpServletRequest request, Terms terms, Function<Refusal, Reply> refuser) throws IOException {
        this.terms = terms;
        this.refuser = refuser;
        async = request.startAsync();
        response = (HttpServletResponse) async.getResponse();
        in = async.getRequest().getInputStream();
    }

    /** Streams the body into the receiver that {@code admission} gives, unless that throws, and sends the reply. */
    public static void start(
            HttpServletRequest request, Terms terms, Supplier<BodyReceiver> admission, Function<Refusal, Reply> refuser)
            throws IOException {
        var exchange = new Exchange(request, terms, refuser);
        exchange.async.setTimeout(terms.timeout.toMillis());
        exchange.async.addListener(exchange);
        try {
            exchange.receiver = admission.get();
        } catch (RuntimeException | OutOfMemoryError e) {
            exchange.refuse(e);
        }
        if (exchange.wantsMore()) {
            exchange.in.setReadListener(exchange);
        } else {
            exchange.complete();
        }
    }

    @Override
    public void onDataAvailable() throws IOException {
        while (wantsMore() && !in.isFinished() && in.isReady()) {
            BodyReceiver open = receiver;
            if (open == null) {
                drainedBytes += in.read(DRAIN);
                continue;
            }
            try {
                open.readFrom(in);
            } catch (RuntimeException | OutOfMemoryError e) {
                refuse(e);
            }
        }
        if (!wantsMore()) {
            complete();
        }
    }

    @Override
    public void onAllDataRead() {
        BodyReceiver whole = takeReceiver();
        if (whole == null) {
            complete();
            return;
        }
        CompletableFuture<Reply> reply;
        try {
            reply = whole.finish();
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            reply = CompletableFuture.failedFuture(e);
        }
        var unused = reply.whenComplete((done, failure) -> {
            whole.end();
            if (answer(() -> failure == null ? done : refuser.apply(Refusal.of(failure)))) {
                complete();
            }
        });
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        refuse(Refusal.unavailable(terms.tooSlow));
        complete();
    }

    @Override
    public void onError(Throwable failure) {
        refuse(Refusal.unavailable("The body did not arrive whole. Send it again."));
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
            if (draining) {
                terms.drains.release();
            }
        }
        endReceiver();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private boolean wantsMore() {
        return receiver != null || (draining && drainedBytes < MOST_DRAINED_BYTES);
    }

    private synchronized @Nullable BodyReceiver takeReceiver() {
        BodyReceiver taken = receiver;
        receiver = null;
        return taken;
    }

    private void endReceiver() {
        BodyReceiver open = takeReceiver();
        if (open != null) {
            open.end();
        }
    }

    private void refuse(Throwable failure) {
        endReceiver();
        var unused = answer(() -> refuser.apply(Refusal.of(failure)));
    }

    /** Writes the reply, and returns true, unless the request has had one. */
    private synchronized boolean answer(Supplier<Reply> source) {
        if (answered) {
            return false;
        }
        answered = true;
        draining = !in.isFinished() && terms.drains.tryAcquire();
        Reply reply = source.get();
        try {
            reply.writeTo(response);
            if (response.containsHeader(HttpHeaders.RETRY_AFTER)) {
                response.setHeader(HttpHeaders.RETRY_AFTER, String.valueOf(terms.retryAfter.toSeconds()));
            }
            // Otherwise complete() follows at once, and sends it.
            if (draining) {
                response.setContentLength(reply.body().length);
                response.flushBuffer();
            }
        } catch (IOException | IllegalStateException e) {
            // The client has gone. It will retry, and hear "duplicate".
        }
        return true;
    }

    /** Never under this object's lock: it takes Tomcat's own, which a thread that calls onComplete holds. */
    private void complete() {
        try {
            async.complete();
        } catch (IllegalStateException e) {
            // The connection failed meanwhile, and Tomcat has ended the request.
        }
    }
}
