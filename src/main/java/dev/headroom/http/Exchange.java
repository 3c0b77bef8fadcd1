package dev.headroom.http;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One POST, read and answered without holding a thread: phones send slowly, and answers wait for a commit. */
public final class Exchange implements ReadListener, AsyncListener {
    private static final long TIMEOUT_MILLIS = 60_000;

    private final AsyncContext async;
    private final HttpServletResponse response;
    private final ServletInputStream in;
    private final Body body;
    private final Function<Body, CompletableFuture<Reply>> handler;
    private final Function<Refusal, Reply> refuser;
    private boolean handling;
    private boolean answered;

    private Exchange(
            HttpServletRequest request,
            HttpServletResponse response,
            MemoryBudget budget,
            Function<Body, CompletableFuture<Reply>> handler,
            Function<Refusal, Reply> refuser)
            throws IOException {
        this.response = response;
        this.handler = handler;
        this.refuser = refuser;
        in = request.getInputStream();
        body = new Body(request, budget);
        async = request.startAsync();
    }

    /**
     * Hands the whole body to {@code handler}, and sends its reply.
     *
     * @throws Refusal where the headers alone are reason enough
     */
    public static void start(
            HttpServletRequest request,
            HttpServletResponse response,
            MemoryBudget budget,
            Function<Body, CompletableFuture<Reply>> handler,
            Function<Refusal, Reply> refuser)
            throws IOException {
        var exchange = new Exchange(request, response, budget, handler, refuser);
        exchange.async.setTimeout(TIMEOUT_MILLIS);
        exchange.async.addListener(exchange);
        exchange.in.setReadListener(exchange);
    }

    @Override
    public void onDataAvailable() throws IOException {
        try {
            if (!isAnswered()) {
                body.readAvailable(in);
            }
        } catch (Refusal refusal) {
            answer(refuser.apply(refusal));
        }
    }

    @Override
    public void onAllDataRead() {
        if (!beginHandling()) {
            return;
        }
        CompletableFuture<Reply> reply;
        try {
            body.decode();
            reply = handler.apply(body);
        } catch (RuntimeException e) {
            reply = CompletableFuture.failedFuture(e);
        }
        var unused = reply.whenComplete((done, failure) -> {
            endHandling();
            answer(failure == null ? done : refuser.apply(Refusal.of(failure)));
        });
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        answer(refuser.apply(Refusal.unavailable("The request took over a minute. Send it again.")));
    }

    @Override
    public void onError(Throwable failure) {
        answer(refuser.apply(Refusal.unavailable("The body did not arrive whole. Send it again.")));
    }

    @Override
    public void onError(AsyncEvent event) {
        onError(event.getThrowable());
    }

    @Override
    public synchronized void onComplete(AsyncEvent event) {
        // From here on, the response object may belong to another request.
        answered = true;
        if (!handling) {
            body.release();
        }
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private synchronized boolean isAnswered() {
        return answered;
    }

    private synchronized boolean beginHandling() {
        handling = !answered;
        return handling;
    }

    private synchronized void endHandling() {
        handling = false;
        body.release();
    }

    private void answer(Reply reply) {
        try {
            // complete() takes Tomcat's own locks, which a thread that calls onComplete holds.
            if (write(reply)) {
                async.complete();
            }
        } catch (IllegalStateException e) {
            // The connection failed meanwhile, and Tomcat has ended the request.
        }
    }

    private synchronized boolean write(Reply reply) {
        if (answered) {
            return false;
        }
        answered = true;
        try {
            reply.writeTo(response);
        } catch (IOException e) {
            // The client has gone. It will retry, and hear "duplicate".
        }
        return true;
    }
}
