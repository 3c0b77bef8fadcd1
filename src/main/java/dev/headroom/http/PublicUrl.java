package dev.headroom.http;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * Where people open Headroom. Behind a proxy only the operator knows that, so it is the setting
 * {@code headroom.public-url}.
 */
@Component
public final class PublicUrl {
    private static final Pattern ORIGIN =
            Pattern.compile("(?<scheme>https?)://(?<host>[a-z0-9._-]+|\\[[0-9a-f:.]+])(?<port>:\\d{1,5})?/?");
    private static final Set<String> DEFAULT_PORTS = Set.of("http:80", "https:443");

    private final @Nullable String origin;

    public PublicUrl(@Value("${headroom.public-url:}") String setting) {
        origin = setting.isBlank() ? null : originOf(setting);
    }

    /**
     * Spelled as a browser spells it in its {@code Origin} header: in lower case, without a default port or a slash.
     */
    public Optional<String> origin() {
        return Optional.ofNullable(origin);
    }

    public static boolean isOrigin(String text) {
        return ORIGIN.matcher(text).matches() && !text.endsWith("/");
    }

    private static String originOf(String setting) {
        Matcher url = ORIGIN.matcher(setting.strip().toLowerCase(Locale.ROOT));
        if (!url.matches()) {
            throw new IllegalArgumentException(
                    "headroom.public-url must be like https://headroom.example.com, without a path");
        }
        String port = requireNonNullElse(url.group("port"), "");
        return url.group("scheme") + "://" + url.group("host")
                + (DEFAULT_PORTS.contains(url.group("scheme") + port) ? "" : port);
    }
}
