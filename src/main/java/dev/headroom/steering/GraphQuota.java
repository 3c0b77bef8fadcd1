package dev.headroom.steering;

import dev.headroom.dumps.CaptureCounts.Captured;
import dev.headroom.reports.OomRate;
import dev.headroom.telemetry.Session;
import java.time.Duration;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * How many heap graphs one version should send from one class of device, and which installs are asked.
 *
 * <p>A graph arrives hours after its phone was asked: the app must die, start again and find an unmetered network. Were
 * all phones asked until enough had arrived, a large fleet would have taken thousands by then. So only as many installs
 * are asked as will yield the missing graphs in about a day. A new version, such as one with a fix, starts afresh.
 */
final class GraphQuota {
    static final Duration PERIOD = Duration.ofDays(28);

    /** Enough to tell a cause's share to within about 14 points. */
    static final int A_PERIOD = 48;

    /** Wanted even once the quota is full, since a cause can begin without a release. */
    static final int A_DAY = 2;

    /** Most deaths yield no graph, for lack of disk, of an unmetered network or of the system's leave. */
    private static final int DEATHS_PER_GRAPH = 4;

    /** A fleet that seldom dies can still come near its limit, so it is taken to have at least this rate. */
    private static final double LEAST_RATE = 0.001;

    private GraphQuota() {}

    /** The share of installs to ask, given the last day's sessions if there were any. */
    static double shareToAsk(Captured captured, @Nullable OomRate lastDay) {
        double missing = Math.max(A_PERIOD - captured.graphs(), A_DAY - captured.lastDay());
        if (missing <= 0) {
            return 0;
        }
        if (lastDay == null) {
            return 1;
        }
        double deaths = Math.max((double) lastDay.oomSessions(), LEAST_RATE * lastDay.sessions());
        return Math.min(1, DEATHS_PER_GRAPH * missing / deaths);
    }

    /**
     * An install must get the same answer when it captures and when it sends, from any replica. So its lot is drawn
     * from its id. The version joins the draw, so that it is not always the same phones that pay.
     */
    static boolean asks(Session session, double share) {
        String install = Objects.requireNonNullElse(session.device().installId(), session.id());
        return new SplittableRandom(Objects.hash(install, session.appVersion())).nextDouble() < share;
    }
}
