package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.http.Refusal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.impl.InMemoryDnsResolver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules alone. Nothing here has a client, and the JDK reads a literal address without asking anybody. */
class AddressRulesTest {
    private static final LinkLocalGuard LITERALS = new LinkLocalGuard(SystemDefaultDnsResolver.INSTANCE);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.254.0.1",
                "169.254.255.255",
                "[fe80::1]",
                "[FEBF::1]",
                "[::ffff:169.254.0.1]",
                "[0:0:0:0:0:ffff:a9fe:1]",
                "[::169.254.0.1]",
                "[::ffff:0:a9fe:1]",
                "[64:ff9b::a9fe:1]",
                "[2002:a9fe:1::]",
                "[fd00:ec2::254]"
            })
    void linkLocalAddressesAreRefused(String host) {
        String parsed = ReceiverAddress.parse("http://" + host + ":8080/hook").host();

        assertThatThrownBy(() -> LITERALS.resolve(parsed, 8080)).isInstanceOf(LinkLocalGuard.LinkLocalHost.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"127.0.0.1", "10.1.2.3", "192.168.0.9", "169.253.0.1", "[::1]", "[fd12::1]", "[2001:db8::a9fe:1]"
            })
    void loopbackAndPrivateAddressesPass(String host) throws UnknownHostException {
        assertThat(LITERALS.resolve(ReceiverAddress.parse("https://" + host).host()))
                .containsExactly(InetAddress.getAllByName(host));
    }

    @Test
    void aNameIsJudgedByAllItsAddressesEachTimeThatItIsResolved() throws UnknownHostException {
        var names = new InMemoryDnsResolver();
        var guard = new LinkLocalGuard(names);
        names.add("hooks.example", InetAddress.getAllByName("10.0.0.1")[0]);
        assertThat(guard.resolve("hooks.example", 443)).hasSize(1);

        names.add("hooks.example", InetAddress.getAllByName("10.0.0.1")[0], InetAddress.getAllByName("169.254.0.1")[0]);

        assertThatThrownBy(() -> guard.resolve("hooks.example", 443)).hasMessageContaining("link-local");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://2851995649/secret",
                "http://0xA9FE0001/secret",
                "http://0251.0376.0.1/secret",
                "http://169.254.1/secret",
                "http://169.254.0.01/secret",
                "http://0169.254.0.1/secret",
                "http://169.254.0.1./secret",
                "http://0xa9.0xfe.0.1/secret",
                "http://[fe80::1%25eth0]/secret",
                "http://１６９.２５４.０.１/secret",
                "http://169.254.0.%31/secret",
                "http://[:::]/secret",
                "http://user:secret@hooks.example/",
                "ftp://hooks.example/secret",
                "file:///secret",
                "hooks.example/secret",
                "http:///secret",
                "http://hooks.example/a secret",
                "http://hooks.example:99999/secret",
                ""
            })
    void oddSpellingsAndOtherSchemesAreRefusedWithoutBeingQuoted(String url) {
        assertThatThrownBy(() -> ReceiverAddress.parse(url))
                .isInstanceOf(Refusal.class)
                .hasMessageNotContaining("secret");
    }

    @Test
    void anAddressIsKeptAsItWasGivenAndShownWithoutItsPath() {
        String url = "https://chat_relay:8443/services/T0/B0/abcdefgh?sig=a%2Fb+wxyz";
        ReceiverAddress address = ReceiverAddress.parse(" " + url + "\n");

        assertThat(address.uri()).hasToString(url);
        assertThat(address.host()).isEqualTo("chat_relay");
        assertThat(address).hasToString("https://chat_relay:8443/…wxyz");
        assertThat(ReceiverAddress.parse("http://relay/k3y")).hasToString("http://relay/…");
    }
}
