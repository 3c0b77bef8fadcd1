package dev.headroom.rollup;

import static dev.headroom.query.Dimension.API_LEVEL;
import static dev.headroom.query.Dimension.APP_VERSION;
import static dev.headroom.query.Dimension.BUILD;
import static dev.headroom.query.Dimension.DEVICE_CLASS;
import static dev.headroom.query.Dimension.ENVIRONMENT;
import static dev.headroom.query.Dimension.FOREGROUND;
import static dev.headroom.query.Dimension.LARGE_HEAP;
import static dev.headroom.query.Dimension.MANUFACTURER;
import static dev.headroom.query.Dimension.MODEL;
import static dev.headroom.query.Dimension.ORIGIN;
import static dev.headroom.query.Dimension.PLAY_TIER;
import static dev.headroom.query.Dimension.PROCESS;
import static dev.headroom.query.Dimension.RAM_TIER;
import static dev.headroom.query.Dimension.STATE;

import dev.headroom.query.Dimension;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.PlayTier;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of some sessions or readings, as queued changes spell it: a value for each of {@link #ORDER}, then
 * a key and a value for each attribute, with tabs between. No name holds a tab. What is left off is unknown.
 */
final class Cohort {
    private static final List<Dimension> ORDER = List.of(
            DEVICE_CLASS,
            APP_VERSION,
            API_LEVEL,
            PROCESS,
            ENVIRONMENT,
            RAM_TIER,
            LARGE_HEAP,
            ORIGIN,
            FOREGROUND,
            MODEL,
            MANUFACTURER,
            BUILD,
            STATE,
            PLAY_TIER);

    private Cohort() {}

    static String ofSession(StoredSession stored) {
        Session session = stored.session();
        StringJoiner cohort = platform(session, stored.outcome().foreground());
        add(cohort, session.device().model());
        if (stored.format() == StoredSession.CURRENT_FORMAT) {
            add(cohort, session.device().manufacturer(), session.build(), null, null);
            session.attributes().forEach((key, value) -> add(cohort, key, value));
        }
        return cohort.toString();
    }

    static String ofSnapshots(Session session, @Nullable ProcessState state) {
        StringJoiner cohort = platform(session, state == null ? null : state == ProcessState.FOREGROUND);
        add(cohort, null, null, null, state, PlayTier.of(session.device().ramBytes()));
        return cohort.toString();
    }

    static String ofCollections(Session session, @Nullable Boolean foreground) {
        return platform(session, foreground).toString();
    }

    /** The known values. */
    static Map<Dimension, String> values(String cohort) {
        String[] parts = cohort.split("\t", -1);
        Map<Dimension, String> values = new HashMap<>();
        for (int i = 0; i < Math.min(parts.length, ORDER.size()); i++) {
            values.put(ORDER.get(i), parts[i]);
        }
        for (int i = ORDER.size(); i < parts.length; i += 2) {
            values.put(Dimension.attribute(parts[i]), parts[i + 1]);
        }
        values.values().removeIf(Dimension.UNKNOWN::equals);
        return values;
    }

    private static StringJoiner platform(Session session, @Nullable Boolean foreground) {
        var cohort = new StringJoiner("\t");
        add(
                cohort,
                session.deviceClass(),
                session.appVersion(),
                session.device().apiLevel(),
                session.process(),
                session.environment(),
                DeviceClass.ramTier(session.device().ramBytes()),
                session.largeHeap(),
                session.origin(),
                foreground);
        return cohort;
    }

    private static void add(StringJoiner cohort, @Nullable Object... values) {
        for (Object value : values) {
            cohort.add(Objects.toString(value, Dimension.UNKNOWN));
        }
    }
}
