package dev.headroom.access;

import dev.headroom.apps.ConfiguredTokens;
import dev.headroom.http.PublicUrl;
import java.net.InetAddress;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.Ssl;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import org.springframework.web.util.UriComponentsBuilder;

/** Tells whoever starts Headroom where to go next. The demo says more, in its own words. */
@Component
@Profile("!demo")
class Welcome {
    private static final Logger log = LoggerFactory.getLogger(Welcome.class);

    private final ConfiguredTokens tokens;
    private final PublicUrl publicUrl;
    private final Environment settings;

    Welcome(ConfiguredTokens tokens, PublicUrl publicUrl, Environment settings) {
        this.publicUrl = publicUrl;
        this.tokens = tokens;
        this.settings = settings;
    }

    @EventListener(ApplicationReadyEvent.class)
    void greet() {
        log.info(
                "Headroom is ready. Open {} and sign in. The admin token is in {}",
                publicUrl.origin().orElseGet(this::localAddress),
                tokens.adminTokenFile().map(Path::toString).orElse("the setting HEADROOM_ADMIN_TOKEN"));
    }

    private String localAddress() {
        boolean tls =
                Ssl.isEnabled(Binder.get(settings).bind("server.ssl", Ssl.class).orElse(null));
        InetAddress bound =
                Binder.get(settings).bind("server.address", InetAddress.class).orElse(null);
        String host = bound == null || bound.isAnyLocalAddress()
                ? "localhost"
                : settings.getRequiredProperty("server.address");
        return UriComponentsBuilder.newInstance()
                .scheme(tls ? "https" : "http")
                .host(host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
                .port(settings.getProperty("local.server.port"))
                .build()
                .toUriString();
    }
}
