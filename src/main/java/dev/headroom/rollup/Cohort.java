package dev.headroom.rollup;

import dev.headroom.query.Dimension;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.Session;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sessions that agree in their first so many dimensions, written as those values with tabs between. */
final class Cohort {
    /** Device class and app version: always cheap. */
    static final int COARSE = Dimension.APP_VERSION.position() + 1;
    /** All but the model. */
    static final int FINE = Dimension.FOREGROUND.position() + 1;
    /** With the model, for which only sessions are counted. */
    static final int FULL = Dimension.MODEL.position() + 1;

    private Cohort() {}

    static String of(StoredSession stored) {
        Session session = stored.session();
        Device device = session.device();
        return join(
                session.deviceClass(),
                session.appVersion(),
                orUnknown(device.apiLevel()),
                session.process(),
                session.environment(),
                DeviceClass.ramTier(device.ramBytes()),
                orUnknown(session.largeHeap()),
                session.origin().toString(),
                String.valueOf(stored.outcome().foreground()),
                orUnknown(device.model()));
    }

    /** The fewest dimensions that a stored cohort can have and still tell these apart. */
    static int sizeFor(Set<Dimension> dimensions) {
        int needed = dimensions.stream().mapToInt(Dimension::position).max().orElse(0) + 1;
        return needed <= COARSE ? COARSE : Math.max(needed, FINE);
    }

    static String withoutModel(String full) {
        return full.substring(0, full.lastIndexOf('\t'));
    }

    static String[] values(String cohort) {
        return cohort.split("\t", -1);
    }

    static String join(String... values) {
        return String.join("\t", values);
    }

    private static String orUnknown(@Nullable Object value) {
        return Objects.toString(value, Dimension.UNKNOWN);
    }
}
