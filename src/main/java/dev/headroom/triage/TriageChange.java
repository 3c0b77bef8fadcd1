package dev.headroom.triage;

import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.query.Dimension;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * What a person asks for. A field that is left out stays as it is, and an empty note or ticket is removed.
 *
 * @param status open, resolved or ignored
 * @param fixedIn with resolved, the first version that has the fix
 * @param ticket an http or https URL
 */
public record TriageChange(
        @Nullable String status,
        @Nullable String fixedIn,
        @Nullable String note,
        @Nullable String ticket) {
    private static final int MAX_CHARACTERS = 2000;

    /** With its texts fit to store. */
    TriageChange checked() {
        if (status == null ? note == null && ticket == null : !status.matches("open|resolved|ignored")) {
            throw Refusal.badRequest("status takes open, resolved or ignored, as in {\"status\": \"resolved\"}.");
        }
        return new TriageChange(
                status,
                fixedIn == null ? null : checkedVersion(fixedIn),
                note == null ? null : checkedText("note", note),
                ticket == null ? null : checkedLink(checkedText("ticket", ticket)));
    }

    private String checkedVersion(String given) {
        String version = Text.name(given);
        if (!"resolved".equals(status)) {
            throw Refusal.badRequest("fixedIn goes with the status resolved.");
        }
        if (version.isEmpty() || version.length() > Text.MAX_NAME || version.equals(Dimension.UNKNOWN)) {
            throw Refusal.badRequest("fixedIn takes a version of 1 to " + Text.MAX_NAME
                    + " characters, as batches give it in app.version.");
        }
        return version;
    }

    private static String checkedText(String field, String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw Refusal.badRequest(field + " has at most " + MAX_CHARACTERS + " characters.");
        }
        return Text.clipped(text, MAX_CHARACTERS).strip();
    }

    /** Pages make a link of it, which must not be able to run a script. */
    private static String checkedLink(String link) {
        if (link.isEmpty() || isWebAddress(link)) {
            return link;
        }
        throw Refusal.badRequest("ticket takes a link that starts with https:// or http://.");
    }

    private static boolean isWebAddress(String link) {
        try {
            var uri = new URI(link);
            return uri.getRawAuthority() != null
                    && ("https".equalsIgnoreCase(uri.getScheme()) || "http".equalsIgnoreCase(uri.getScheme()));
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
