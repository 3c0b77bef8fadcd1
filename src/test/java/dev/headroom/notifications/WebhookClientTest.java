package dev.headroom.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.impl.InMemoryDnsResolver;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Its resolver knows one name, which leads to the test's own receiver. */
class WebhookClientTest {
    private final InMemoryDnsResolver names = new InMemoryDnsResolver();

    @AutoClose
    private final Receiver receiver = new Receiver();

    @BeforeEach
    void nameTheReceiver() {
        names.add("chat_relay", InetAddress.getLoopbackAddress());
    }

    @Test
    void everyHostGoesThroughTheGuardedResolver() {
        assertThat(post("chat_relay", WebhookClient.TIMEOUT)).isEmpty();
        assertThat(post("127.0.0.1", WebhookClient.TIMEOUT)).hasValue("The host's name is unknown.");
        assertThat(receiver.requests).hasSize(1);
    }

    @Test
    void aRedirectIsAFailure() {
        receiver.answering(307);

        assertThat(post("chat_relay", WebhookClient.TIMEOUT))
                .hasValue("The receiver answered 307, and redirects are not followed.");
        assertThat(receiver.requests).extracting(Receiver.Request::path).containsExactly(Receiver.SECRET_PATH);
    }

    @Test
    void aSilentReceiverIsGivenUpOn() {
        receiver.answering(Receiver.SILENCE);

        assertThat(post("chat_relay", Duration.ofSeconds(1))).hasValue("No answer came within 1 s.");
    }

    @Test
    void soIsOneThatNeverShakesHands() throws IOException {
        try (var mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new WebhookClient(names, Duration.ofSeconds(1))) {
            ReceiverAddress address = ReceiverAddress.parse("https://chat_relay:" + mute.getLocalPort());

            assertThat(client.post(address, Map.of(), "{}")).hasValue("No answer came within 1 s.");
        }
    }

    @Test
    void theBodyOfAnAnswerIsNotWaitedFor() throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new WebhookClient(names, Duration.ofHours(1))) {
            ReceiverAddress address = ReceiverAddress.parse("http://chat_relay:" + server.getLocalPort());
            var posted = CompletableFuture.supplyAsync(() -> client.post(address, Map.of(), "{}"));
            try (Socket caller = server.accept()) {
                caller.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n".getBytes(UTF_8));

                assertThat(posted).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(Optional.empty());
            }
        }
    }

    private Optional<String> post(String host, Duration timeout) {
        try (var client = new WebhookClient(names, timeout)) {
            return client.post(ReceiverAddress.parse(receiver.url().replace("127.0.0.1", host)), Map.of(), "{}");
        }
    }
}
