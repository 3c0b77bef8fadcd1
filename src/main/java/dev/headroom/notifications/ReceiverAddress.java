package dev.headroom.notifications;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Refusal;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.core5.net.InetAddressUtils;
import org.apache.hc.core5.net.URIBuilder;
import org.jspecify.annotations.Nullable;

/** A webhook's URL. Whoever knows one of Slack's can post to the channel, so {@link #toString} leaves out the path. */
record ReceiverAddress(URI uri) {
    private static final int MAX_LENGTH = 2000;

    /** A last label that is a number makes a host an IPv4 address, as in 2130706433, 0x7f.1 or 0177.0.0.1. */
    private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(?i)(.*\\.)?(\\d+|0x\\p{XDigit}*)\\.?");

    /** Checks an admin's input, without looking up its host. No refusal quotes it. */
    static ReceiverAddress parse(@Nullable String url) {
        URIBuilder parts = parts(requireNonNullElse(url, "").strip());
        if (parts.getUserInfo() != null) {
            throw Refusal.badRequest("url must not hold a user or a password. Put a token in its path or query.");
        }
        String host = parts.getHost();
        // Resolvers disagree on what the other spellings mean.
        if (ENDS_IN_NUMBER.matcher(host).matches() && !host.contains(":") && !InetAddressUtils.isIPv4(host)) {
            throw Refusal.badRequest("url must spell an IPv4 address as four plain decimal numbers.");
        }
        return new ReceiverAddress(URI.create(parts.toString()));
    }

    private static URIBuilder parts(String url) {
        try {
            var parts = new URIBuilder(url);
            if (url.length() <= MAX_LENGTH
                    && url.matches("(?i)https?://.+")
                    && !StringUtils.isEmpty(parts.getHost())
                    && parts.getPort() <= 0xffff) {
                return parts;
            }
        } catch (URISyntaxException e) {
            // Its message would quote the address.
        }
        throw Refusal.badRequest("url must be an http or https address of up to 2,000 characters.");
    }

    /** Unlike {@link URI#getHost}, this reads a name with an underscore, as containers have. */
    String host() {
        return new URIBuilder(uri).getHost();
    }

    /** Ends in the last four characters of a long path, which tell two of Slack's apart. */
    @Override
    public String toString() {
        String origin = uri.getScheme() + "://" + uri.getRawAuthority();
        String rest = uri.toString().substring(origin.length());
        return rest.length() <= 1 ? origin : origin + "/…" + (rest.length() > 20 ? StringUtils.right(rest, 4) : "");
    }
}
