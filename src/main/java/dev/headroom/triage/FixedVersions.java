package dev.headroom.triage;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.query.Dimension;
import dev.headroom.releases.VersionOrder;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The versions that should have a resolved problem's fix: {@code fixedIn} and later ones, or without it those after the
 * last that had the problem. A report from one of them is a regression, whenever it arrives.
 *
 * <p>Where that boundary is a numbered version, {@link VersionOrder} decides, and a name without a number never counts.
 * An app that names its versions by commit or by code name has only the order in which they first ran. A report without
 * a version says nothing either way.
 */
public final class FixedVersions {
    private final @Nullable String boundary;
    private final boolean includesBoundary;
    private final Function<String, @Nullable Instant> firstRun;

    /** {@code firstRun} is asked only about names without a number, and gives null for one that has never run. */
    public FixedVersions(Triage resolved, Function<String, @Nullable Instant> firstRun) {
        this.firstRun = firstRun;
        includesBoundary = resolved.fixedIn() != null;
        List<String> affected = inOrder(resolved.affectedVersions(), firstRun);
        if (includesBoundary) {
            boundary = resolved.fixedIn();
        } else {
            boundary = affected.isEmpty() ? null : affected.get(affected.size() - 1);
        }
    }

    /** Empty unless the problem is resolved. */
    public static Optional<FixedVersions> of(Triage triage, Function<String, @Nullable Instant> firstRun) {
        return triage.status() == TriageStatus.RESOLVED
                ? Optional.of(new FixedVersions(triage, firstRun))
                : Optional.empty();
    }

    /** Those of these versions that can be put in order, from the oldest on. */
    public static List<String> inOrder(Collection<String> versions, Function<String, @Nullable Instant> firstRun) {
        if (versions.stream().anyMatch(VersionOrder::isNumbered)) {
            return versions.stream()
                    .filter(VersionOrder::isNumbered)
                    .sorted(VersionOrder.OLDEST_FIRST)
                    .toList();
        }
        return versions.stream()
                .filter(version -> !version.equals(Dimension.UNKNOWN))
                .sorted(Comparator.comparing(version -> requireNonNullElse(firstRun.apply(version), Instant.MIN)))
                .toList();
    }

    public boolean contains(String version) {
        if (version.equals(Dimension.UNKNOWN)) {
            return false;
        }
        if (boundary == null) {
            return true;
        }
        if (version.equals(boundary)) {
            return includesBoundary;
        }
        if (VersionOrder.isNumbered(boundary)) {
            int order = VersionOrder.compareIgnoringSpelling(version, boundary);
            return VersionOrder.isNumbered(version) && (order > 0 || (order == 0 && includesBoundary));
        }
        // A boundary that has never run is still to come if it is the fix, and has expired if it had the problem.
        Instant boundaryRan =
                requireNonNullElse(firstRun.apply(boundary), includesBoundary ? Instant.MAX : Instant.MIN);
        return requireNonNullElse(firstRun.apply(version), Instant.MIN).isAfter(boundaryRan);
    }

    /** The oldest of the reporting versions that should have the fix. Empty unless the problem has regressed. */
    public Optional<String> firstAmong(Collection<String> reporting) {
        return inOrder(reporting.stream().filter(this::contains).toList(), firstRun).stream()
                .findFirst();
    }

    /** The last version that had the problem, unless a person has named the first without it. */
    @Nullable
    String after() {
        return includesBoundary ? null : boundary;
    }
}
