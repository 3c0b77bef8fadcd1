package dev.headroom.notifications;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.headroom.http.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A message for one of Slack's incoming webhooks. Whatever a device may have written goes into blocks of plain text,
 * where Slack reads no markup, mentions or links.
 *
 * @param text what a push notification shows, and all that the receivers show which know Slack's form but no blocks
 */
record SlackMessage(
        String text,
        boolean mrkdwn,
        @JsonProperty("unfurl_links") boolean unfurlLinks,
        List<Map<String, Object>> blocks) {
    private static final int MOST_OTHERS = 10;

    /** Slack refuses a whole message that has a longer text in a block. */
    private static final int MAX_BLOCK_LENGTH = 3000;

    /** Just after an {@code @}, and within {@code ://}, {@code www.} and Markdown's {@code ](}. */
    private static final Pattern WITHIN_MENTION_OR_LINK =
            Pattern.compile("(?i)(?<=@)|(?<=:)(?=//)|(?<=www)(?=\\.)|(?<=])(?=\\()");

    private static final String ZERO_WIDTH_SPACE = "\u200B";

    static SlackMessage of(Message message, String publicUrl) {
        String title = inert(message.app().id() + ": " + message.title());
        String text = inert(message.first().text());
        String link = message.link(publicUrl, message.first());
        List<Map<String, Object>> blocks = new ArrayList<>(List.of(plain(title), plain(text), linkTo(link)));
        for (Event other : message.others(MOST_OTHERS)) {
            blocks.add(plain(inert(other.title() + ". " + other.text())));
            blocks.add(linkTo(message.link(publicUrl, other)));
        }
        return new SlackMessage(String.join("\n", title, text, escaped(link)), false, false, blocks);
    }

    /** Text that looks the same, and in which no receiver finds a mention or an address. */
    static String inert(String text) {
        String whole = escaped(WITHIN_MENTION_OR_LINK.matcher(text).replaceAll(ZERO_WIDTH_SPACE));
        return Text.name(StringUtils.abbreviate(whole, "…", MAX_BLOCK_LENGTH));
    }

    /** These three are all that Slack decodes. Without them, nothing is a {@code <!channel>} or a labelled link. */
    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static Map<String, Object> plain(String text) {
        return Map.of("type", "section", "text", Map.of("type", "plain_text", "text", text, "emoji", false));
    }

    private static Map<String, Object> linkTo(String link) {
        String markup = "<" + escaped(link) + "|Open in Headroom>";
        return Map.of(
                "type", "context", "elements", List.of(Map.of("type", "mrkdwn", "text", markup, "verbatim", true)));
    }
}
