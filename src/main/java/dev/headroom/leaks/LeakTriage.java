package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Marks groups open, resolved or ignored. */
@Component
public class LeakTriage {
    private final LeakGroupRepository rows;
    private final LeakGroups groups;
    private final JdbcClient jdbc;

    LeakTriage(LeakGroupRepository rows, LeakGroups groups, JdbcClient jdbc) {
        this.rows = rows;
        this.groups = groups;
        this.jdbc = jdbc;
    }

    /** Asking for the status that a group has changes nothing, so a repeated call does not move the time of a fix. */
    @Transactional
    public LeakGroup mark(App app, String signature, @Nullable String status) {
        if (status == null || !status.matches("open|resolved|ignored")) {
            throw Refusal.badRequest("status takes open, resolved or ignored, as in {\"status\": \"resolved\"}.");
        }
        LeakLock.GROUPS.share(jdbc);
        if (group(app, signature).status() != LeakStatus.of(status)) {
            LeakGroupRow row =
                    rows.findById(new LeakGroupRow.Key(app.number(), signature)).orElseThrow();
            row.statusAt = rows.now();
            row.status = status;
            rows.saveAndFlush(row);
        }
        return group(app, signature);
    }

    private LeakGroup group(App app, String signature) {
        LeakGroup group = groups.find(app, List.of(signature)).get(signature);
        if (group == null) {
            throw Refusal.notFound(
                    "There is no leak group " + signature + ". This call takes Headroom's signature, of 16 digits.");
        }
        return group;
    }
}
