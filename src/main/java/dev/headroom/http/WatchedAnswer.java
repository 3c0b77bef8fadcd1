package dev.headroom.http;

import dev.headroom.database.Reading;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.coyote.CloseNowException;

/** A report's response. It ends the report once its time is up or its client has gone, be it reading or writing. */
final class WatchedAnswer extends HttpServletResponseWrapper implements AutoCloseable {
    private final Reading reading;
    private final Duration timeout;
    private final Deadline answerDue;
    private final BooleanSupplier hungUp;

    /** Once the request's own thread uses the connection, no other may look at it. */
    private boolean watching = true;

    private boolean cutOff;

    WatchedAnswer(HttpServletResponse response, Reading reading, Duration timeout, BooleanSupplier hungUp) {
        super(response);
        this.reading = reading;
        this.timeout = timeout;
        answerDue = Deadline.in(timeout);
        this.hungUp = hungUp;
    }

    /** Another thread calls this every so often. */
    synchronized void check() {
        if (watching && (answerDue.hasPassed() || hungUp.getAsBoolean())) {
            reading.cancel();
        }
    }

    /** Tomcat breaks the connection on this exception, so that nobody takes half an answer for a whole one. */
    void requireWhole() throws CloseNowException {
        if (cutOff) {
            throw new CloseNowException("The client took too long to read its report");
        }
    }

    @Override
    public synchronized void close() {
        watching = false;
    }

    /**
     * Sending has a time of its own. A client that took its answer a byte at a time would else hold the report's place
     * and memory for good.
     */
    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        close();
        Deadline sendingDue = Deadline.in(timeout);
        ServletOutputStream out = super.getOutputStream();
        return new BlockingOutput() {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                if (sendingDue.hasPassed()) {
                    cutOff = true;
                    requireWhole();
                }
                out.write(bytes, from, length);
            }

            @Override
            public void flush() throws IOException {
                out.flush();
            }
        };
    }
}
