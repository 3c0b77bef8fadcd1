package dev.headroom.sdk;

import java.io.IOException;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One run of this process: its clock, its state, and the head that every one of its batches carries. */
final class Session {
    final HeadroomOptions options;
    final Platform platform;
    final Attributes attributes;
    final Spool spool;
    final Instructions instructions;
    final Visibility visibility = new Visibility();
    final long growthLimitBytes = Runtime.getRuntime().maxMemory();
    final long startedAt;

    /** As the {@link Sampler} last saw it. Null before its first look, and on a desktop. */
    volatile @Nullable ProcessState state;

    /** Drawn before anything has happened, so that how a session ends has no part in whether it counts. */
    private final double lot = new Random().nextDouble();

    private final long startedMonotonic;
    private volatile @Nullable Boolean sampled;
    private volatile boolean silenced;
    private volatile @Nullable String id;
    private @Nullable Facts facts;

    Session(HeadroomOptions options, Platform platform, Attributes attributes) {
        this.options = options;
        this.platform = platform;
        this.attributes = attributes;
        spool = new Spool(options.folder, platform);
        instructions = new Instructions(spool);
        startedAt = platform.wallMillis();
        startedMonotonic = platform.monotonicMillis();
    }

    /** By the app's own rate alone. No I/O. */
    boolean mayBeSampled() {
        return lot < options.sessionSampleRate;
    }

    /**
     * Whether this session reports. The first call does I/O. A rate that the server lowers later does not end the
     * session, which has been counted and whose death must then be counted too.
     */
    boolean isSampled() {
        Boolean known = sampled;
        return (known != null ? known : decideSampled()) && !silenced;
    }

    private synchronized boolean decideSampled() {
        Boolean known = sampled;
        if (known == null) {
            sampled = known = mayBeSampled() && lot < instructions.sampleRate();
        }
        return known;
    }

    /** The server has turned the SDK off, which cannot wait for the next start. */
    void silence() {
        silenced = true;
    }

    boolean isGraphWanted() {
        return instructions.wantGraphsOf(facts().appVersion);
    }

    /** Epoch milliseconds that run on evenly when somebody sets the device's clock. */
    long now() {
        return startedAt + platform.monotonicMillis() - startedMonotonic;
    }

    /** Null until the first {@link #head}, and in a session that is not sampled. */
    @Nullable
    String id() {
        return id;
    }

    /** Starts a snapshot with the readings that need no allocation. */
    Line beginSnapshot(Line line, long usedBytes) {
        ProcessState known = state;

        return line.begin(Line.SNAPSHOT)
                .number("at", now())
                .number("usedBytes", usedBytes)
                .number("committedBytes", platform.committedBytes())
                .name("state", known == null ? null : known.label)
                .name("screen", visibility.screen());
    }

    /** The {@link Line#HEAD} line, with the attributes so far. The first call does I/O. */
    Line head() throws IOException {
        String installId = spool.installId();
        Facts known = facts();
        Line head = Line.of(Line.HEAD)
                .beginObject("app")
                .name("version", known.appVersion)
                .name("build", known.build)
                .name("process", known.process)
                .name("environment", known.environment)
                .endObject()
                .beginObject("device")
                .name("installId", installId)
                .name("manufacturer", known.manufacturer)
                .name("model", known.model)
                .number("apiLevel", known.apiLevel)
                .number("ramBytes", known.ramBytes)
                .flag("reportsLowMemoryKills", known.reportsLowMemoryKills)
                .endObject()
                .beginObject("session")
                .name("id", id)
                .number("startedAt", startedAt)
                .number("growthLimitBytes", growthLimitBytes)
                .flag("largeHeap", known.largeHeap);
        attributes.addTo(head);
        return head.endObject().end();
    }

    /** What the platform knows, overruled by the options. The first call does I/O, and draws the id. */
    synchronized Facts facts() {
        if (facts == null) {
            Facts found = new Facts();
            try {
                platform.describe(found);
            } catch (Exception e) {
                Log.failed(e);
            }
            String version = name(options.appVersion, found.appVersion);
            found.appVersion = version == null ? "unknown" : version;
            found.build = name(options.build, found.build);
            found.process = name(options.process, found.process);
            found.environment = name(options.environment, found.environment);
            id = isSampled() ? UUID.randomUUID().toString() : null;
            facts = found;
        }
        return facts;
    }

    /** The chosen name, or else the one that was found, as the server takes it: not blank, and not too long. */
    private static @Nullable String name(@Nullable String chosen, @Nullable String found) {
        String name = chosen != null ? chosen : found;
        return name == null || name.trim().isEmpty() ? null : name.substring(0, Line.cut(name, Line.MAX_NAME_CHARS));
    }
}
