package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.FROM_256M;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.perfetto.GraphWriter.Form;
import dev.headroom.perfetto.HprofAsGraph;
import dev.headroom.perfetto.LeakyApp;
import dev.headroom.perfetto.Traces;
import dev.headroom.shark.StockShark;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class GraphUploadTest {
    @Test
    void aZippedGraphsLeakJoinsTheGroupOfLeakCanarysTrace(@TempDir Path folder) throws IOException {
        TestApp app = TestServer.shared().newApp();
        Path hprof = LeakyApp.write(folder, leaky -> {
            long listeners = leaky.dump.list(leaky.listener(leaky.destroyedActivity()));
            leaky.dump.statics("com.example.Bus", Map.of("listeners", listeners));
        });
        byte[] graph = HprofAsGraph.trace(hprof, Form.ANDROID_13);
        app.store(new TestBatch()
                .limitMib(512)
                .leak(StockShark.leaks(hprof, true).get(0).toString()));

        String id = TestDumps.upload(
                app, FROM_256M + "&trigger=limiter", Traces.zip(ZipEntry.DEFLATED, new byte[9], graph));

        JsonNode dump = TestDumps.done(app, id);
        assertThat(dump.at("/notes/0").asString()).contains("Perfetto");
        assertThat(dump.get("trigger").asString()).isEqualTo("limiter");
        assertThat(TestDumps.post(app, FROM_256M + "&trigger=whim", graph).problem(400))
                .contains("limiter");
        JsonNode groups = app.get("leaks").get("leaks");
        assertThat(groups).hasSize(1);
        assertThat(groups.at("/0/byDeviceClass").toString()).isEqualTo("{\"256M\":1,\"512M\":1}");
        assertThat(TestDumps.upload(app, FROM_256M, Api.gzip(graph))).isEqualTo(id);
    }

    @Test
    void theDoorsLimitIsOnAllThatAZipHolds() throws IOException {
        byte[] zip = Traces.zip(ZipEntry.DEFLATED, new byte[60_000], new byte[60_000]);

        assertThatThrownBy(() -> Fingerprint.of(new ByteArrayInputStream(zip), 100_000))
                .hasMessageContaining("unzipped");
    }
}
