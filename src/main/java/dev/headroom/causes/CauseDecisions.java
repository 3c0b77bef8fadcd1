package dev.headroom.causes;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import dev.headroom.dumps.Lineups;
import dev.headroom.triage.Triage;
import dev.headroom.triage.TriageStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The table {@code cause_triage}. */
@Component
class CauseDecisions implements AppTable.Owner {
    static final Triage UNDECIDED = new Triage(TriageStatus.OPEN, null, null, List.of(), null, null);

    private final JdbcClient jdbc;
    private final Clock clock;

    CauseDecisions(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** By signature. */
    Map<String, Triage> of(App app) {
        Map<String, Triage> found = new HashMap<>();
        jdbc.sql("select * from cause_triage where app_number = ?")
                .param(app.number())
                .query((RowCallbackHandler) row -> found.put(row.getString("signature"), Triage.fromRow(row)));
        return found;
    }

    /** Makes changes take turns until the caller's transaction ends, so that none undoes another. */
    void lock(App app) {
        new Lock("causes " + app.number()).take(jdbc);
    }

    void save(App app, String signature, Triage triage) {
        triage.values(jdbc.sql("""
                        insert into cause_triage (app_number, signature, changed_at, %1$s) values (:app, :signature, :now, %2$s)
                        on conflict (app_number, signature) do update set (changed_at, %1$s) = (:now, %2$s)""".formatted(Triage.COLUMNS, Triage.VALUES)))
                .param("app", app.number())
                .param("signature", signature)
                .param("now", Rows.timestamp(clock.instant()))
                .update();
    }

    /** A decision follows its cause to the clear name, unless that has one of its own. */
    @EventListener
    void follow(Lineups.SuspectsRenamed renamed) {
        renamed.newByOld()
                .forEach((old, now) -> jdbc.sql("""
                        insert into cause_triage (app_number, signature, changed_at, %1$s)
                        select app_number, ?, changed_at, %1$s from cause_triage where app_number = ? and signature = ?
                        on conflict do nothing""".formatted(Triage.COLUMNS))
                        .params(now, renamed.appNumber(), old)
                        .update());
    }

    List<String> unchangedSince(App app, Instant time) {
        return jdbc.sql("select signature from cause_triage where app_number = ? and changed_at < ?")
                .params(app.number(), Rows.timestamp(time))
                .query((row, i) -> row.getString(1))
                .list();
    }

    void delete(App app, String signature) {
        jdbc.sql("delete from cause_triage where app_number = ? and signature = ?")
                .params(app.number(), signature)
                .update();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("cause_triage", 1000));
    }
}
