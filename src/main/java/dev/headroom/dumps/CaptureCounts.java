package dev.headroom.dumps;

import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import dev.headroom.telemetry.Session;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts the dumps that phones took by themselves, which are those with any trigger but {@code manual}. */
@Component
public class CaptureCounts {
    /** Far above the quota that steers the SDK, so that only a flood meets it. */
    static final int MAX_A_DAY = 120;

    private static final Duration DAY = Duration.ofDays(1);

    /**
     * The graphs that one version has sent from one class of device. A death counts as one and a graph taken under
     * pressure as a half, since it may never have led to a death.
     *
     * @param lastDay the part of {@code graphs} that came within 24 hours
     */
    public record Captured(int appNumber, String appVersion, String deviceClass, double graphs, double lastDay) {}

    private final JdbcClient jdbc;
    private final Clock clock;

    CaptureCounts(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /**
     * Of all apps. Anybody can upload with an app's key, so only what has been analysed counts. An install counts
     * once, so that one phone in a crash loop does not speak for all.
     */
    public List<Captured> within(Duration period) {
        Instant now = clock.instant();
        return jdbc.sql("""
                        select app_number, app_version, device_class,
                               sum(weight), coalesce(sum(weight) filter (where first_at > :dayAgo), 0)
                        from (select app_number, app_version, device_class, min(received_at) as first_at,
                                     max(case when trigger = 'pressure' then 0.5 else 1 end) as weight
                              from heap_dumps
                              where trigger <> 'manual' and received_at > :since and status = 'DONE'
                                and coalesce(environment, '') <> all(:debug)
                              group by 1, 2, 3, coalesce(install_id, session_id, id::text)) by_install
                        group by 1, 2, 3""")
                .param("since", Rows.timestamp(now.minus(period)))
                .param("dayAgo", Rows.timestamp(now.minus(DAY)))
                .param("debug", Session.DEBUG_ENVIRONMENTS.toArray(String[]::new))
                .query((row, i) -> new Captured(
                        row.getInt(1), row.getString(2), row.getString(3), row.getDouble(4), row.getDouble(5)))
                .list();
    }

    /**
     * Phones that were asked for a graph may send it after the quota has filled. Past a limit they are turned away
     * before their body is read, and with a status that tells them not to try again.
     */
    void checkRoomFor(DumpRow capture) {
        if (capture.trigger == null || capture.trigger.equals("manual")) {
            return;
        }
        long taken = jdbc.sql("""
                        select count(*) from heap_dumps
                        where trigger <> 'manual' and received_at > ? and status not in ('UPLOADING', 'FAILED')
                          and app_number = ? and app_version = ? and device_class = ?""")
                .param(Rows.timestamp(capture.receivedAt.minus(DAY)))
                .params(capture.appNumber, capture.appVersion, capture.deviceClass)
                .query(Long.class)
                .single();
        if (taken >= MAX_A_DAY) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN,
                    "This version has sent " + MAX_A_DAY + " captures from " + capture.deviceClass
                            + " devices within a day, and no more are needed. A maintainer can still upload one.");
        }
    }
}
