package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A JVM that reports each collection, and that ends in an orderly way. */
@BeyondApi21
final class DesktopPlatform extends Platform {
    private final String ingestKey;
    private final ProcStatus status = new ProcStatus(ProcStatus.SELF);
    private @Nullable Thread atExit;
    private @Nullable GcNotifications collections;

    DesktopPlatform(HeadroomOptions options) {
        HeadroomOptions.require(options.appVersion != null, "appVersion is required");
        ingestKey = options.ingestKey.trim();
    }

    /** One for each key, so that no app sends another's batches as its own. */
    @Override
    File folder() {
        UUID app = UUID.nameUUIDFromBytes(ingestKey.getBytes(UTF_8));
        return new File(System.getProperty("user.home"), ".headroom-sdk/" + app);
    }

    @Override
    void describe(Facts facts) {
        facts.model = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    }

    @Override
    void addReadings(Line snapshot) {
        status.addTo(snapshot);
    }

    @Override
    void prepareToDumpHeap() {
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    }

    @Override
    void dumpHeap(File file) throws IOException {
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file.getPath(), true);
    }

    @Override
    void attach(Agent agent) {
        atExit = new Thread(() -> agent.flush(Agent.FLUSH_BEFORE_END_MILLIS), "headroom-exit");
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    @Override
    void begin(Agent agent) {
        if (agent.session.isSampled()) {
            collections = new GcNotifications(agent.session, agent.journal);
            collections.listen();
        }
    }

    @Override
    void detach() {
        if (collections != null) {
            collections.stop();
        }
        Runtime.getRuntime().removeShutdownHook(atExit);
    }
}
