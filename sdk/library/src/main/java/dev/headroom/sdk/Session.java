package dev.headroom.sdk;

import java.io.IOException;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One run of this process: its clock, and the head that every one of its batches carries. */
final class Session {
    final HeadroomOptions options;
    final Platform platform;
    final Spool spool;
    final Visibility visibility = new Visibility();
    final long growthLimitBytes = Runtime.getRuntime().maxMemory();
    final long startedAt = System.currentTimeMillis();

    /** Drawn before anything has happened, so that how a session ends has no part in whether it counts. */
    final boolean sampled;

    private final long startedMonotonic;
    private volatile @Nullable String id;
    private @Nullable String head;
    private String appVersion = "unknown";

    Session(HeadroomOptions options, Platform platform) {
        this.options = options;
        this.platform = platform;
        spool = new Spool(options.folder, platform);
        sampled = new Random().nextDouble() < options.sessionSampleRate;
        startedMonotonic = platform.monotonicMillis();
    }

    /** Epoch milliseconds that run on evenly when somebody sets the device's clock. */
    long now() {
        return startedAt + platform.monotonicMillis() - startedMonotonic;
    }

    @Nullable
    String id() {
        return id;
    }

    /** Starts a snapshot with the readings that need no allocation. */
    Line beginSnapshot(Line line, long usedBytes) {
        return line.begin(Line.SNAPSHOT)
                .number("at", now())
                .number("usedBytes", usedBytes)
                .number("committedBytes", Runtime.getRuntime().totalMemory())
                .flag("foreground", visibility.foreground())
                .name("screen", visibility.screen());
    }

    /** The {@link Line#HEAD} line. The first call does I/O. */
    synchronized String head() throws IOException {
        if (head == null) {
            Facts facts = new Facts();
            try {
                platform.describe(facts);
            } catch (Exception e) {
                Log.failed(e);
            }
            head = describe(facts, spool.installId());
        }
        return head;
    }

    synchronized String appVersion() throws IOException {
        head();
        return appVersion;
    }

    private String describe(Facts facts, String installId) {
        String version = either(options.appVersion, facts.appVersion);
        if (version != null && !version.trim().isEmpty()) {
            appVersion = version.substring(0, Line.cut(version, Line.MAX_NAME_CHARS));
        }
        id = UUID.randomUUID().toString();
        return Line.of(Line.HEAD)
                .beginObject("app")
                .name("version", appVersion)
                .name("process", either(options.process, facts.process))
                .name("environment", either(options.environment, facts.environment))
                .endObject()
                .beginObject("device")
                .name("installId", installId)
                .name("manufacturer", facts.manufacturer)
                .name("model", facts.model)
                .number("apiLevel", facts.apiLevel)
                .number("ramBytes", facts.ramBytes)
                .endObject()
                .beginObject("session")
                .name("id", id)
                .number("startedAt", startedAt)
                .number("growthLimitBytes", growthLimitBytes)
                .flag("largeHeap", facts.largeHeap)
                .endObject()
                .end()
                .toString();
    }

    private static @Nullable String either(@Nullable String chosen, @Nullable String found) {
        return chosen != null ? chosen : found;
    }
}
