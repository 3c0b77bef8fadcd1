package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.triage.FixEvidence;
import dev.headroom.triage.FixedVersions;
import dev.headroom.triage.Triage;
import dev.headroom.triage.TriageStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads groups, and works out which have regressed and whether their fixes hold. */
@Component
public class LeakGroups {
    private static final String GROUPS = """
            select g.*, seen.* from leak_groups g, lateral (
                select coalesce(array_agg(app_version), '{}') as version_names, min(first_at) as first_at, max(last_at) as last_at
                from leak_versions v where (v.app_number, v.signature) = (g.app_number, g.signature)) seen
            where g.app_number = :app and\s""";

    /** A group's row, before its regression and fix are worked out. */
    record StoredGroup(
            String signature,
            String leakingClass,
            boolean library,
            String pattern,
            String reference,
            String advice,
            Triage triage,
            List<String> versions,
            @Nullable Instant firstAt,
            @Nullable Instant lastAt) {}

    private final JdbcClient jdbc;
    private final LeakCaps caps;
    private final VersionAnalyses versionAnalyses;

    LeakGroups(JdbcClient jdbc, LeakCaps caps, VersionAnalyses versionAnalyses) {
        this.jdbc = jdbc;
        this.caps = caps;
        this.versionAnalyses = versionAnalyses;
    }

    /** Those of these signatures that have a group. */
    public Map<String, LeakGroup> find(App app, Collection<String> signatures) {
        return complete(app, stored(app, signatures)).stream()
                .collect(Collectors.toMap(LeakGroup::signature, group -> group));
    }

    /** The group that has this signature, or that a mapping has moved all its traces to. */
    public Optional<String> currentSignature(App app, String signature) {
        return jdbc.sql("""
                select signature from leak_groups
                where app_number = :app and (signature = :signature or :signature = any(former_signatures))
                order by signature = :signature desc, last_stored_at desc limit 1""")
                .param("app", app.number())
                .param("signature", signature)
                .query(String.class)
                .optional();
    }

    /** Those that were resolved last, the regressed ones too. */
    public List<LeakGroup> lastResolved(App app, int limit) {
        return complete(
                app,
                read(
                        app,
                        "g.status = 'resolved' order by status_at desc, signature limit :limit",
                        Map.of("limit", limit)));
    }

    /** The signatures of the groups that are ignored, or resolved and not back. */
    public List<String> settled(App app) {
        return decided(app, false);
    }

    /** The signatures of the groups that were resolved, and are back. */
    public List<String> regressed(App app) {
        return decided(app, true);
    }

    private List<String> decided(App app, boolean back) {
        VersionAnalyses.OfApp analyses = versionAnalyses.of(app);
        return read(app, "g.status <> 'open'", Map.of()).stream()
                .filter(group -> regressedIn(group, analyses).isPresent() == back)
                .map(StoredGroup::signature)
                .toList();
    }

    /** All signatures that have a group, if the cap may have left some traces without one. */
    public Optional<List<String>> keptByFullCap(App app) {
        return caps.full(app.number()).groups()
                ? Optional.of(jdbc.sql("select signature from leak_groups where app_number = ?")
                        .param(app.number())
                        .query((row, i) -> row.getString("signature"))
                        .list())
                : Optional.empty();
    }

    List<StoredGroup> stored(App app, Collection<String> signatures) {
        return signatures.isEmpty()
                ? List.of()
                : read(app, "g.signature = any(:signatures)", Map.of("signatures", signatures.toArray(String[]::new)));
    }

    List<LeakGroup> complete(App app, List<StoredGroup> groups) {
        VersionAnalyses.OfApp analyses = versionAnalyses.of(app);
        Map<String, Map<String, Long>> reports = versionAnalyses.finding(
                app,
                groups.stream()
                        .filter(group -> group.triage().status() == TriageStatus.RESOLVED)
                        .map(StoredGroup::signature)
                        .toList());
        return groups.stream()
                .map(group -> complete(group, analyses, reports.getOrDefault(group.signature(), Map.of())))
                .toList();
    }

    private static LeakGroup complete(StoredGroup group, VersionAnalyses.OfApp analyses, Map<String, Long> reports) {
        Triage triage = group.triage();
        Optional<String> regressedIn = regressedIn(group, analyses);
        List<String> ordered = FixedVersions.inOrder(group.versions(), analyses::firstRun);
        List<String> versions = ordered.isEmpty() ? group.versions() : ordered;
        return new LeakGroup(
                group.signature(),
                group.leakingClass(),
                group.library(),
                group.pattern(),
                group.reference(),
                group.advice(),
                regressedIn.isPresent() ? TriageStatus.REGRESSED : triage.status(),
                triage.statusAt(),
                triage.fixedIn(),
                regressedIn.orElse(null),
                fixedVersions(group, analyses)
                        .map(fixed -> FixEvidence.of(fixed, analyses.counts(), reports))
                        .orElse(null),
                triage.note(),
                triage.ticket(),
                versions.isEmpty() ? null : versions.get(0),
                versions.isEmpty() ? null : versions.get(versions.size() - 1),
                group.firstAt(),
                group.lastAt());
    }

    private static Optional<String> regressedIn(StoredGroup group, VersionAnalyses.OfApp analyses) {
        return fixedVersions(group, analyses).flatMap(fixed -> fixed.firstAmong(group.versions()));
    }

    private static Optional<FixedVersions> fixedVersions(StoredGroup group, VersionAnalyses.OfApp analyses) {
        return FixedVersions.of(group.triage(), analyses::firstRun);
    }

    private List<StoredGroup> read(App app, String condition, Map<String, ?> values) {
        return jdbc.sql(GROUPS + condition)
                .param("app", app.number())
                .params(values)
                .query((row, i) -> fromRow(row))
                .list();
    }

    private static StoredGroup fromRow(ResultSet row) throws SQLException {
        List<String> versions = List.of((String[]) row.getArray("version_names").getArray());
        return new StoredGroup(
                row.getString("signature"),
                row.getString("leaking_class"),
                row.getBoolean("library"),
                row.getString("pattern"),
                row.getString("reference"),
                row.getString("advice"),
                Triage.fromRow(row),
                versions,
                versions.isEmpty() ? null : Rows.instant(row, "first_at"),
                versions.isEmpty() ? null : Rows.instant(row, "last_at"));
    }
}
