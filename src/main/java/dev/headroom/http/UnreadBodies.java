package dev.headroom.http;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.catalina.AccessLog;
import org.apache.catalina.connector.InputBuffer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/**
 * Discards the rest of a refused request's body, but only while it flows. Tomcat would wait for it, so a few hundred
 * slow senders could hold every thread. Closing at once would cost a quick sender its answer, to a connection reset.
 *
 * <p>It poses as an access log because that is Tomcat's one hook after every response, asynchronous ones too.
 */
final class UnreadBodies extends ValveBase implements AccessLog {
    private static final long LONGEST_GAP = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(2);

    UnreadBodies() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        getNext().invoke(request, response);
    }

    @Override
    public void log(Request served, Response response, long time) {
        var request = served.getCoyoteRequest();
        if (request.isFinished()) {
            return;
        }
        var discarded = new InputBuffer(request);
        long start = System.nanoTime();
        try {
            for (long heard = start, now = start;
                    now - heard < LONGEST_GAP && now - start < LONGEST_WAIT;
                    now = System.nanoTime()) {
                request.action(ActionCode.AVAILABLE, true);
                if (request.getAvailable() == 0) {
                    LockSupport.parkNanos(LONGEST_GAP / 50);
                } else if (request.doRead(discarded) < 0 || request.isFinished()) {
                    return;
                } else {
                    heard = now;
                }
            }
        } catch (IOException e) {
            // The sender has gone, so there is nothing more to discard.
        }
        request.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
    }

    @Override
    public void setRequestAttributesEnabled(boolean enabled) {}

    @Override
    public boolean getRequestAttributesEnabled() {
        return false;
    }
}
