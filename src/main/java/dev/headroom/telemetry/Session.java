package dev.headroom.telemetry;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of one app process. Its first stored batch fixes all of this, but that later ones may add attributes.
 *
 * @param build tells apart the builds of one version
 * @param attributes see {@link Attributes}
 */
public record Session(
        String id,
        long startedAt,
        Origin origin,
        String appVersion,
        @Nullable String build,
        String process,
        String environment,
        @Nullable Long growthLimitBytes,
        @Nullable Boolean largeHeap,
        Device device,
        Map<String, String> attributes) {

    public static final String DEFAULT_PROCESS = "main";
    public static final String DEFAULT_ENVIRONMENT = "production";

    /**
     * The environments of debug builds: the SDK's name for a debuggable app, and that of the Set-up page's made-up
     * session. Such builds run unoptimised, carry tools and are crashed on purpose, so they say nothing of the fleet.
     */
    public static final Set<String> DEBUG_ENVIRONMENTS = Set.of("debug", "trial");

    public String deviceClass() {
        return DeviceClass.of(growthLimitBytes);
    }

    public Session movedTo(long time) {
        return with(id, time, attributes);
    }

    /** With those of some later attributes that are new. */
    public Session plus(Map<String, String> later) {
        return later.isEmpty() ? this : with(id, startedAt, Attributes.merge(attributes, later));
    }

    /** A session of the same build and device. */
    public Session with(String otherId, long otherStart, Map<String, String> otherAttributes) {
        return new Session(
                otherId,
                otherStart,
                origin,
                appVersion,
                build,
                process,
                environment,
                growthLimitBytes,
                largeHeap,
                device,
                otherAttributes);
    }
}
