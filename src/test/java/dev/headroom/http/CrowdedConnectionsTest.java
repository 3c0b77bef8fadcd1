package dev.headroom.http;

import static dev.headroom.testing.RawRequests.statusOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.RawRequests;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class CrowdedConnectionsTest {
    private static final int MOST = 20;

    @Test
    void clientsThatLeaveTheirConnectionsOpenKeepNobodyOut() throws IOException {
        try (var server = new TestServer(TestServer.shared().database(), "server.tomcat.max-connections=" + MOST)) {
            var requests = new RawRequests(server.api());
            for (int i = 0; i < 3 * MOST; i++) {
                Socket phone = requests.begin("POST", "/api/v1/batches", "no-key", 0);
                assertThat(statusOf(phone)).isEqualTo(401);
            }
            assertThat(server.api().readiness()).isEqualTo(200);
            requests.hangUp();
        }
    }
}
