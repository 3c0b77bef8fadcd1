package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.hc.client5.http.impl.InMemoryDnsResolver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Its resolver knows one name, which leads to the test's own receiver. */
class WebhookClientTest {
    private final InMemoryDnsResolver names = new InMemoryDnsResolver();
    private final Receiver receiver = new Receiver();

    @BeforeEach
    void nameTheReceiver() {
        names.add("chat_relay", InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void stop() {
        receiver.close();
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

    private Optional<String> post(String host, Duration timeout) {
        try (var client = new WebhookClient(names, timeout)) {
            return client.post(ReceiverAddress.parse(receiver.url().replace("127.0.0.1", host)), Map.of(), "{}");
        }
    }
}
