package dev.headroom.causes;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.database.Cutoffs;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** A cause goes with its last dump. What was decided about it stays for as long as dumps do, in case it comes back. */
@Component
class CauseExpiry {
    private final Apps apps;
    private final Causes causes;
    private final CauseDecisions decisions;
    private final Cutoffs cutoffs;

    CauseExpiry(Apps apps, Causes causes, CauseDecisions decisions, Cutoffs cutoffs) {
        this.apps = apps;
        this.causes = causes;
        this.decisions = decisions;
        this.cutoffs = cutoffs;
    }

    @Scheduled(initialDelay = 1, fixedDelay = 6, timeUnit = TimeUnit.HOURS)
    void deleteExpired() {
        apps.all().forEach(app -> deleteBefore(app, cutoffs.rollupStart()));
    }

    void deleteBefore(App app, Instant start) {
        List<String> old = decisions.unchangedSince(app, start);
        if (!old.isEmpty()) {
            CauseHistory history = causes.history(app);
            old.stream()
                    .filter(signature -> history.of(signature).isEmpty())
                    .forEach(signature -> decisions.delete(app, signature));
        }
    }
}
