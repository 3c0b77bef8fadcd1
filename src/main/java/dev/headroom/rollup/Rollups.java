package dev.headroom.rollup;

import dev.headroom.database.Cutoffs;
import dev.headroom.http.Refusal;
import dev.headroom.query.AlikeSessions;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Answers a query with the figures of each of its groups. */
@Component
public class Rollups {
    private final JdbcTemplate jdbc;
    private final JdbcClient client;
    private final TransactionTemplate transaction;
    private final AdmittedValues admitted;
    private final Cutoffs cutoffs;

    Rollups(
            JdbcTemplate jdbc,
            JdbcClient client,
            TransactionTemplate transaction,
            AdmittedValues admitted,
            Cutoffs cutoffs) {
        this.jdbc = StoredCohorts.fetchingFewRows(jdbc);
        this.client = client;
        this.transaction = transaction;
        this.admitted = admitted;
        this.cutoffs = cutoffs;
    }

    /** Whether a measure has all the dimensions that a query names. */
    public static boolean has(Measure measure, Query query) {
        return query.dimensions().stream().allMatch(measure::has);
    }

    /** The figures of each group, in order. A measure that lacks one of the query's dimensions stays empty. */
    public <T> List<Group<T>> read(Query query, List<Measure> wanted, Figures<T> figures) {
        return read(query, wanted, figures, () -> hasAllRows(query));
    }

    /** The same, for a caller that has asked {@link #hasAllRows} already. */
    public <T> List<Group<T>> read(Query query, List<Measure> wanted, Figures<T> figures, BooleanSupplier hasAllRows) {
        List<Measure> measures =
                wanted.stream().filter(measure -> has(measure, query)).toList();
        if (measures.isEmpty()) {
            throw lacksDimension(query, wanted.get(0));
        }
        var grouping = new Grouping<>(query, figures);
        Optional<Layout> layout = Layout.answering(query.dimensions(), measures);
        transaction.executeWithoutResult(status -> {
            if (layout.isPresent()) {
                new RollupScan(query, layout.get(), measures, grouping).run(jdbc);
            } else if (hasAllRows.getAsBoolean()) {
                countRows(query, measures, grouping);
            } else {
                throw Refusal.badRequest(
                        "The dimensions " + query.dimensions() + " are known together only for the sessions since "
                                + cutoffs.rawStart() + ". Start then, or name fewer.");
            }
        });
        return grouping.finish();
    }

    /** A query as far back as {@link #read} can count its sessions. */
    public Query asFarAsKnown(Query query) {
        return Layout.answering(query.dimensions(), List.of(Measure.SESSIONS)).isPresent()
                ? query
                : query.during(query.window().since(cutoffs.rawStart()));
    }

    /** The rows of the sessions that {@link #read} counts for a query, in the same groups. */
    public SessionSql sessionRows(Query query) {
        SessionSql sql = new SessionSql(client, query).joiningRates();
        admitted.applyCaps(query, sql);
        return sql;
    }

    /**
     * Whether no session of a query's app and window is past raw retention, where only rollups and some deaths are
     * left.
     */
    public boolean hasAllRows(Query query) {
        Instant whole = cutoffs.rawStart();
        if (!query.window().from().isBefore(whole)) {
            return true;
        }
        var expired = new Window(
                query.window().from(),
                Collections.min(List.of(whole, query.window().to())));
        return read(Query.of(query.app(), expired), List.of(Measure.SESSIONS), (key, summary) -> true)
                .isEmpty();
    }

    /** No layout has every combination of dimensions, but the sessions' own rows do, for as long as they are kept. */
    private void countRows(Query query, List<Measure> measures, Grouping<?> grouping) {
        boolean peaks = measures.contains(Measure.PEAK) || measures.contains(Measure.ANON_PEAK);
        AlikeSessions.forEach(
                sessionRows(query),
                peaks,
                alike -> grouping.add(
                        alike.group().at(),
                        alike.group().values(),
                        summary -> SessionCounts.add(
                                summary,
                                alike.sessions(),
                                alike.origin(),
                                alike.device(),
                                alike.growthLimitBytes(),
                                alike.outcome())));
    }

    private static Refusal lacksDimension(Query query, Measure measure) {
        Dimension lacking = query.dimensions().stream()
                .filter(dimension -> !measure.has(dimension))
                .findFirst()
                .orElseThrow();
        return Refusal.badRequest("This report has no dimension " + lacking
                + (lacking.ofSession() ? ", though oom-rate has." : ", which belongs to a snapshot."));
    }
}
