package dev.headroom.notifications;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Refusal;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.core5.net.InetAddressUtils;
import org.jspecify.annotations.Nullable;

/** A webhook's URL. Whoever knows one of Slack's can post to the channel, so {@link #toString} leaves out the path. */
record ReceiverAddress(URI uri) {
    private static final int MAX_LENGTH = 2000;
    private static final int MAX_PORT = 65535;

    /**
     * As in {@code https://chat_relay:8443/hook}. {@link URI} finds no host where a name has an underscore, as
     * containers' do. Escapes, zones and other scripts' digits are left out, since they can disguise an address.
     */
    private static final Pattern URL = Pattern.compile(
            "(?<origin>(?i:https?)://(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(:(?<port>\\d{1,5}))?)(?<rest>[/?].*)?");

    /** A last label that is a number makes a host an IPv4 address, as in 2130706433, 0x7f.1 or 0177.0.0.1. */
    private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(?i)(.*\\.)?(\\d+|0x\\p{XDigit}*)\\.?");

    /** Checks an admin's input, without looking up its host. No refusal quotes it. */
    static ReceiverAddress parse(@Nullable String given) {
        String url = requireNonNullElse(given, "").strip();
        Matcher parts = URL.matcher(url);
        if (url.length() > MAX_LENGTH
                || !parts.matches()
                || Integer.parseInt(requireNonNullElse(parts.group("port"), "0")) > MAX_PORT) {
            throw malformed();
        }
        String host = parts.group("host");
        // Resolvers disagree on what the other spellings mean.
        if (ENDS_IN_NUMBER.matcher(host).matches() && !InetAddressUtils.isIPv4(host)) {
            throw Refusal.badRequest("url must spell an IPv4 address as four plain decimal numbers.");
        }
        try {
            return new ReceiverAddress(new URI(url));
        } catch (URISyntaxException e) {
            throw malformed();
        }
    }

    private static Refusal malformed() {
        return Refusal.badRequest(
                "url must be an http or https address of up to 2,000 characters, without a user or a password.");
    }

    String host() {
        return requireNonNull(part("host"));
    }

    /** Ends in the last four characters of a long path, which tell two of Slack's apart. */
    @Override
    public String toString() {
        String rest = requireNonNullElse(part("rest"), "");
        return part("origin")
                + (rest.length() <= 1 ? "" : "/…")
                + (rest.length() > 20 ? StringUtils.right(rest, 4) : "");
    }

    private @Nullable String part(String name) {
        Matcher parts = URL.matcher(uri.toString());
        return parts.matches() ? parts.group(name) : null;
    }
}
