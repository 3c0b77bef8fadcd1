package dev.headroom.recaps;

import dev.headroom.query.Query;
import dev.headroom.query.Window;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Sums the cells that a query covers. It writes nothing. */
@Component
public class Recaps {
    /** Each takes a statement. Past this, one statement on all the window's rows is likely to be quicker. */
    private static final int MOST_MARKED_HOURS = 100;

    private final RecapMarks marks;
    private final StoredRecaps stored;
    private final TransactionTemplate transaction;

    Recaps(RecapMarks marks, StoredRecaps stored, TransactionTemplate transaction) {
        this.marks = marks;
        this.stored = stored;
        this.transaction = transaction;
    }

    /**
     * The cells in a query's window that pass its filters, by group and topic. Empty where the caller must read the
     * rows: for a series, for a dimension that cohorts lack, during a backlog, and where the cells are too many.
     */
    public <G, C extends RecapCell> Optional<Map<G, Map<String, C>>> sum(
            RecapSubject<C> subject, Query query, CohortGroups<G> groups, Predicate<String> wantedTopics) {
        if (query.interval() != null || !RecapCohort.DIMENSIONS.containsAll(query.dimensions())) {
            return Optional.empty();
        }
        var sums = new Cells<G, C>(subject::newCell);
        Consumer<byte[]> adder = recap -> Recap.addTo(
                sums, recap, cohort -> cohort.passesFiltersOf(query) ? groups.of(cohort) : null, wantedTopics);
        boolean whole = transaction.execute(status -> {
            try {
                return read(query.app().number(), subject, query.window(), adder);
            } catch (Cells.TooMany e) {
                return false;
            }
        });
        return whole ? Optional.of(sums.byGroup()) : Optional.empty();
    }

    /** Covers the window with days, then with hours, and the marked hours with their rows. False during a backlog. */
    private <C extends RecapCell> boolean read(
            int app, RecapSubject<C> subject, Window window, Consumer<byte[]> adder) {
        List<Instant> marked = marks.markedHours(app, subject)
                .map(hours -> hours.stream()
                        .filter(hour -> !hour.isBefore(window.from()) && hour.isBefore(window.to()))
                        .toList())
                .orElse(null);
        if (marked == null || marked.size() > MOST_MARKED_HOURS) {
            return false;
        }
        Window days = window.wholeDays();
        List<Instant> markedDays = marked.stream()
                .map(hour -> hour.truncatedTo(ChronoUnit.DAYS))
                .filter(day -> !day.isBefore(days.from()) && day.isBefore(days.to()))
                .distinct()
                .toList();
        List<Instant> hours = Stream.of(
                        StoredRecaps.hoursIn(window.from(), days.from()),
                        StoredRecaps.hoursIn(days.to(), window.to()),
                        markedDays.stream().flatMap(StoredRecaps::hoursOf))
                .flatMap(some -> some)
                .filter(hour -> !marked.contains(hour))
                .toList();
        stored.readDays(app, subject.name(), days, markedDays, adder);
        stored.readHours(app, subject.name(), hours, adder);
        for (Instant hour : marked) {
            var fresh = new Recap<>(subject);
            fresh.addRows(app, hour);
            if (!fresh.byCohort().isEmpty()) {
                adder.accept(fresh.toBytes());
            }
        }
        return true;
    }
}
