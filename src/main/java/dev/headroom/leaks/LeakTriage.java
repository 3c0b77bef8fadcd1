package dev.headroom.leaks;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.http.Refusal;
import dev.headroom.triage.Triage;
import dev.headroom.triage.TriageChange;
import dev.headroom.triage.TriageStatus;
import java.time.Clock;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Stores what people decide about a group. */
@Component
public class LeakTriage {
    private final LeakGroups groups;
    private final JdbcClient jdbc;
    private final Clock clock;

    LeakTriage(LeakGroups groups, JdbcClient jdbc, Clock clock) {
        this.groups = groups;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    @Transactional
    public LeakGroup change(App app, String anySignature, TriageChange change) {
        GroupingQueue.lock(app.number()).take(jdbc);
        String signature = groups.currentSignature(app, anySignature)
                .orElseThrow(() -> Refusal.notFound("There is no leak group " + anySignature
                        + ". This call takes Headroom's signature, of 16 digits."));
        List<LeakGroups.StoredGroup> before = groups.stored(app, List.of(signature));
        TriageStatus shown = groups.complete(app, before).get(0).status();
        Triage after = before.get(0).triage().after(change, shown, before.get(0).versions(), clock.instant());
        after.values(jdbc.sql("update leak_groups set (%s) = (%s) where app_number = :app and signature = :signature"
                        .formatted(Triage.COLUMNS, Triage.VALUES)))
                .param("app", app.number())
                .param("signature", signature)
                .update();
        return requireNonNull(groups.find(app, List.of(signature)).get(signature));
    }
}
