package dev.headroom.dumps;

import dev.headroom.apps.Apps;
import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.mappings.Mappings;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;

/**
 * A server whose uploads take their usual way, but are analysed in the test's JVM and without a mapping. That spares a
 * test of dozens of dumps a JVM's start for each.
 */
public final class QuickAnalyses {
    public final TestServer server = TestDumps.withoutWorkers();

    private final DumpJob job = new DumpJob(
            server.bean(DumpQueue.class),
            server.bean(DumpChunks.class),
            new AnalysisLauncher(server.bean(DumpSettings.class)) {
                @Override
                DumpAnalysis analyse(InputStream dump, long size, byte[] mapping, Long limit, Runnable heartbeat)
                        throws IOException {
                    return TestAnalyses.analyze(dump.readAllBytes());
                }
            },
            server.bean(DumpResults.class),
            server.bean(LeakFiling.class),
            server.bean(Mappings.class),
            server.bean(ChildMappings.class),
            server.bean(Apps.class),
            server.bean(MeterRegistry.class));

    /** Returns the dump's id, once it is done. */
    public String upload(TestApp app, String query, byte[] dump) {
        String id = TestDumps.upload(app, query, dump);
        try {
            job.run(server.bean(DumpQueue.class).claim().orElseThrow());
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return id;
    }

    /** Does at once what the service does within seconds. */
    public void followSessionsAndMappings() {
        server.bean(LateSessions.class).tieFresh();
        server.bean(MappingFollower.class).run();
    }
}
