package dev.headroom.database;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of work that have connections of their own, so that none can use up another's. There is one
 * {@code DataSource}, which picks the pool by what the calling thread is doing.
 */
public enum Pool {
    /** Only the funnel's writers use it, so it grows no larger than their number. */
    INGEST(Pool.MOST_WRITERS + 1),
    /** Looking up keys and tokens, which anybody can cause by sending made-up ones. */
    CREDENTIALS(1),
    HEALTH(1),
    /** One for each {@link Reading}. */
    REPORTS(6),
    /** The same, for the threads that run {@link Part}s of those. */
    HELPERS(2),
    /** The same, for the apps that a scrape reads at once. */
    FLEET(8),
    /** The same, for the apps whose events are looked for at once. */
    LOOKOUT(3),
    /** Rollups, expiry, uploads and management. */
    OTHER(6);

    public static final int MOST_WRITERS = 64;

    private static final ThreadLocal<@Nullable Pool> CURRENT = new ThreadLocal<>();

    private final int size;

    Pool(int size) {
        this.size = size;
    }

    public int size() {
        return size;
    }

    /** Runs work that takes its connections from this pool. A transaction that is already open keeps its own. */
    public <T> T serve(Supplier<T> work) {
        Pool outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }

    static Pool current() {
        return requireNonNullElse(CURRENT.get(), OTHER);
    }
}
