package dev.headroom.rollup;

import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Answers a query from the rollups: whole days from daily rows, and the hours around them from hourly ones. */
@Component
public class Rollups {
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;

    Rollups(JdbcTemplate jdbc, TransactionTemplate transaction) {
        this.jdbc = jdbc;
        this.transaction = transaction;
    }

    /** The figures of each group, in order.  */
    public <T> List<Group<T>> read(Query query, List<Measure> measures, Figures<T> figures) {
        int size = Cohort.sizeFor(query.dimensions());
        if (size == Cohort.FULL && !measures.equals(List.of(Measure.SESSIONS))) {
            throw Refusal.badRequest("This report has no dimension model, though oom-rate has.");
        }
        Window all = query.window();
        Window days = query.interval() == ChronoUnit.HOURS ? new Window(all.to(), all.to()) : all.wholeDays();
        String part =
                "select at, cohort, %s from rollups where app_number = ? and dimensions = ? and hours = ? and at >= ? and at < ? and coalesce(%s) is not null"
                        .formatted(Summary.columns(measures), Summary.columns(measures));
        List<Object> arguments = new ArrayList<>();
        for (Window span : List.of(new Window(all.from(), days.from()), days, new Window(days.to(), all.to()))) {
            arguments.addAll(List.of(
                    query.app().number(),
                    size,
                    span.equals(days) ? 24 : 1,
                    Rows.timestamp(span.from()),
                    Rows.timestamp(span.to())));
        }
        // One statement sees one state of the rollups. A series comes in order, so that each point can be finished.
        String sql = String.join(" union all ", part, part, part) + (query.interval() == null ? "" : " order by at");
        var grouping = new Grouping<>(query, measures, figures);
        // The driver streams only within a transaction.
        transaction.executeWithoutResult(status -> jdbc.query(sql, grouping, arguments.toArray()));
        return grouping.finish();
    }
}
