package dev.headroom.http;

import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Component;

/** Bounds the memory that request bodies take together, from their first byte until they are answered. */
@Component
public class MemoryBudget {
    /** Decoded events take a few times their text, hence so small a share. */
    private final long capacity = Runtime.getRuntime().maxMemory() / 6;

    private final AtomicLong taken = new AtomicLong();

    /** Large bodies get only half, so that a few slow ones can't shut out the usual small ones. */
    void take(long bytes, boolean large) {
        if (taken.addAndGet(bytes) > (large ? capacity / 2 : capacity)) {
            release(bytes);
            throw Refusal.unavailable("Headroom is overloaded. Send the same request again later.");
        }
    }

    void release(long bytes) {
        taken.addAndGet(-bytes);
    }
}
