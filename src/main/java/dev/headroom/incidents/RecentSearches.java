package dev.headroom.incidents;

import dev.headroom.query.Query;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentLruCache;

/**
 * Repeats a search's answer while its sessions are as good as unchanged. The pages, the findings and every scrape ask
 * the same question, and counting the deaths costs a small part of searching them.
 */
final class RecentSearches {
    private static final int QUERIES = 1000;
    private static final Duration LONGEST_MEMORY = Duration.ofMinutes(5);

    /** Survivors come all the time, and this share more of them changes no answer. */
    private static final double FEW_SESSIONS = 0.001;

    /** What a query's sessions came to at some time. */
    record Totals(Instant at, long sessions, long deaths) {
        boolean resemble(Totals earlier, long fewDeaths) {
            return Duration.between(earlier.at, at).abs().compareTo(LONGEST_MEMORY) < 0
                    && Math.abs(deaths - earlier.deaths) <= fewDeaths
                    && Math.abs(sessions - earlier.sessions) <= FEW_SESSIONS * sessions;
        }
    }

    private record Search(Totals totals, List<Incident> found) {}

    private final ConcurrentLruCache<Query, AtomicReference<@Nullable Search>> lastOfQuery =
            new ConcurrentLruCache<>(QUERIES, query -> new AtomicReference<>());

    /** {@code fewDeaths} is how many the answer may be behind. */
    List<Incident> answer(Query query, Totals totals, long fewDeaths, Supplier<List<Incident>> search) {
        AtomicReference<@Nullable Search> memory = lastOfQuery.get(query);
        Search last = memory.get();
        if (last == null || !totals.resemble(last.totals, fewDeaths)) {
            last = new Search(totals, search.get());
            memory.set(last);
        }
        return last.found;
    }
}
