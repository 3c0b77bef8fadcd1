package dev.headroom.releases;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.database.BulkInsert;
import dev.headroom.store.Arrival;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Notes when each version is first heard from, in the transaction that stores its first batch. */
@Component
public class AppVersions {
    private static final BulkInsert.Statement<Build> INSERT = new BulkInsert<Build>("app_versions")
            .integer("app_number", Build::app)
            .text("app_version", Build::version)
            .upsert("app_number, app_version");

    private final Cache<Build, Boolean> committed =
            Caffeine.newBuilder().maximumSize(20_000).build();
    private final JdbcTemplate jdbc;

    AppVersions(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public void note(List<Arrival> arrivals) {
        // Two transactions that add the same rows must do so in the same order.
        Set<Build> unknown = new TreeSet<>(Build.ORDER);
        for (Arrival arrival : arrivals) {
            Session session = arrival.batch().session();
            var build = new Build(arrival.app().number(), session.appVersion());
            if (session.origin() != Origin.LOGCAT && committed.getIfPresent(build) == null) {
                unknown.add(build);
            }
        }
        if (!unknown.isEmpty()) {
            INSERT.run(jdbc, unknown);
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    unknown.forEach(build -> committed.put(build, true));
                }
            });
        }
    }
}
