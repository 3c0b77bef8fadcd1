package dev.headroom.causes;

import dev.headroom.apps.App;
import dev.headroom.dumps.Death;
import dev.headroom.dumps.Deaths;
import dev.headroom.http.Refusal;
import dev.headroom.triage.TriageChange;
import dev.headroom.triage.TriageStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** An app's causes of death, whatever the window. */
@Component
public class Causes {
    private static final int MAX_LISTED = 200;

    /**
     * What one process died of.
     *
     * @param cause null where nothing stands out from the healthy heaps
     * @param healthyBytes what it holds in a healthy heap of this class, if there is one
     */
    public record CauseOfDeath(
            UUID dumpId,
            @Nullable Cause cause,
            long retainedBytes,
            @Nullable Long healthyBytes) {}

    private final Deaths deaths;
    private final CauseDecisions decisions;
    private final CauseNames names;
    private final Clock clock;

    Causes(Deaths deaths, CauseDecisions decisions, CauseNames names, Clock clock) {
        this.deaths = deaths;
        this.decisions = decisions;
        this.names = names;
        this.clock = clock;
    }

    /** The open ones that the fleet had not died of before a time, with the most deaths first. */
    public List<Cause> firstSeenSince(App app, Instant since) {
        return worst(
                app,
                past -> past.inFleet()
                        && past.status() == TriageStatus.OPEN
                        && !past.firstAt().isBefore(since));
    }

    /** The resolved ones that a version with the fix has died of, with the most deaths first. */
    public List<Cause> regressed(App app) {
        return worst(app, past -> past.status() == TriageStatus.REGRESSED);
    }

    /** Empty unless the session died of its memory and left a graph. */
    public Optional<CauseOfDeath> ofSession(App app, UUID sessionKey) {
        return deaths.ofSession(app, sessionKey).map(death -> explain(app, death));
    }

    /** Empty unless the dump stands for a death. */
    public Optional<CauseOfDeath> ofDump(App app, UUID dump) {
        return deaths.ofDump(app, dump).map(death -> explain(app, death));
    }

    @Transactional
    public Cause change(App app, String signature, TriageChange change) {
        decisions.lock(app);
        CauseHistory.Past before = history(app).of(signature).orElseThrow(() -> unknown(signature));
        decisions.save(
                app, signature, before.triage.after(change, before.status(), before.versions(), clock.instant()));
        return find(app, signature).orElseThrow(() -> unknown(signature));
    }

    CauseHistory history(App app) {
        return new CauseHistory(deaths.totals(app), decisions.of(app));
    }

    Optional<Cause> find(App app, String signature) {
        return history(app).of(signature).flatMap(past -> names.describe(app, past));
    }

    static Refusal unknown(String signature) {
        return Refusal.notFound("No stored death has the cause " + signature + ".");
    }

    private List<Cause> worst(App app, Predicate<CauseHistory.Past> wanted) {
        return history(app)
                .all()
                .filter(wanted)
                .sorted(Comparator.comparingLong(CauseHistory.Past::deaths).reversed())
                .limit(MAX_LISTED)
                .flatMap(past -> names.describe(app, past).stream())
                .toList();
    }

    private CauseOfDeath explain(App app, Death death) {
        Cause cause = Optional.ofNullable(death.signature())
                .flatMap(signature -> find(app, signature))
                .orElse(null);
        return new CauseOfDeath(death.dumpId(), cause, death.retainedBytes(), death.healthyBytes());
    }
}
