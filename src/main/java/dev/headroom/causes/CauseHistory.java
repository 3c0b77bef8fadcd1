package dev.headroom.causes;

import static java.util.Comparator.comparing;

import dev.headroom.dumps.Deaths.DeathTotal;
import dev.headroom.triage.FixEvidence;
import dev.headroom.triage.FixedVersions;
import dev.headroom.triage.Triage;
import dev.headroom.triage.TriageStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All of an app's stored deaths by cause and version, with what people have decided, for one request. */
final class CauseHistory {
    private final Map<String, List<DeathTotal>> byCause = new HashMap<>();
    private final Map<String, Long> deathsByVersion = new HashMap<>();
    private final Map<String, Instant> firstDeaths = new HashMap<>();
    private final Map<String, Triage> decisions;

    CauseHistory(List<DeathTotal> totals, Map<String, Triage> decisions) {
        this.decisions = decisions;
        for (DeathTotal total : totals) {
            deathsByVersion.merge(total.appVersion(), total.deaths(), Long::sum);
            firstDeaths.merge(total.appVersion(), total.firstAt(), BinaryOperator.minBy(Instant::compareTo));
            if (total.signature() != null) {
                byCause.computeIfAbsent(total.signature(), added -> new ArrayList<>())
                        .add(total);
            }
        }
    }

    /** Empty if no stored death has this cause. */
    Optional<Past> of(String signature) {
        return Optional.ofNullable(byCause.get(signature)).map(totals -> new Past(signature, totals));
    }

    Stream<Past> all() {
        return byCause.entrySet().stream().map(entry -> new Past(entry.getKey(), entry.getValue()));
    }

    /** Orders the versions whose names have no number. */
    private @Nullable Instant firstRun(String version) {
        return firstDeaths.get(version);
    }

    /** One cause's deaths in each version that has any. */
    final class Past {
        final String signature;
        final Triage triage;
        private final List<DeathTotal> totals;

        private Past(String signature, List<DeathTotal> totals) {
            this.signature = signature;
            this.totals = totals;
            triage = decisions.getOrDefault(signature, CauseDecisions.UNDECIDED);
        }

        TriageStatus status() {
            return regressedIn().isPresent() ? TriageStatus.REGRESSED : triage.status();
        }

        Optional<String> regressedIn() {
            return fixedVersions().flatMap(fixed -> fixed.firstAmong(versions()));
        }

        Optional<FixEvidence> fix() {
            Map<String, Long> own =
                    totals.stream().collect(Collectors.toMap(DeathTotal::appVersion, DeathTotal::deaths));
            return fixedVersions().map(fixed -> FixEvidence.of(fixed, deathsByVersion, own));
        }

        List<String> versions() {
            return totals.stream().map(DeathTotal::appVersion).toList();
        }

        /** Those that have an order, unless none has. */
        List<String> versionsOldestFirst() {
            List<String> ordered = FixedVersions.inOrder(versions(), CauseHistory.this::firstRun);
            return ordered.isEmpty() ? versions() : ordered;
        }

        long deaths() {
            return totals.stream().mapToLong(DeathTotal::deaths).sum();
        }

        Instant firstAt() {
            return Collections.min(totals, comparing(DeathTotal::firstAt)).firstAt();
        }

        Instant lastAt() {
            return newest().lastAt();
        }

        UUID newestDump() {
            return newest().newestDump();
        }

        boolean inFleet() {
            return totals.stream().anyMatch(DeathTotal::inFleet);
        }

        private DeathTotal newest() {
            return Collections.max(totals, comparing(DeathTotal::lastAt));
        }

        private Optional<FixedVersions> fixedVersions() {
            return FixedVersions.of(triage, CauseHistory.this::firstRun);
        }
    }
}
