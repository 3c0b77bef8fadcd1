package dev.headroom.cli;

import dev.headroom.text.ByteSizes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A release comparison as Markdown, for a pull request or a job's summary. */
final class GateMarkdown {
    private static final Map<String, String> TITLES = Map.of(
            "oom", "OOMs", "kills", "Memory kills", "heapPeak", "Heap peak, p90", "anonPeak", "Anonymous peak, p90");

    /** What would start a new line, or steer a terminal or the direction of the text. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /**
     * A word that Markdown, or GitHub's links, mentions and emoji, could take for more than text. It is any but the
     * plain words and numbers of a sentence, as in {@code (1.25}, {@code 1,000}, {@code 20%} and {@code baseline's,}.
     */
    private static final Pattern UNSAFE_WORD =
            Pattern.compile("(?<!\\S)(?!\\(?(?:[\\p{L}']++|\\d[\\d.,]*+[%M]?)\\)?[.,:;]?(?!\\S))\\S++");

    private static final Pattern BACKTICKS = Pattern.compile("`++");

    private GateMarkdown() {}

    static String of(JsonNode answer) {
        var out = new StringBuilder();
        out.append("### Memory gate: %s\n\n".formatted(answer.path("verdict").asString()));
        out.append("%s against %s. %s\n\n"
                .formatted(
                        code(answer.at("/candidate/version").asString("")),
                        code(answer.at("/baseline/version").asString("")),
                        sentence(answer.path("reason"))));
        out.append("| Check | Verdict | Baseline | Candidate | Ratio, like for like | Interval |\n");
        out.append("|---|---|--:|--:|--:|--:|\n");
        answer.path("checks").forEach(check -> out.append(row(check)));
        out.append("\n");
        for (String side : List.of("baseline", "candidate")) {
            JsonNode counts = answer.path(side);
            out.append(String.format(
                    Locale.ROOT,
                    "- Of the %s's %,d sessions, %,d were compared, %,d were too young, and %,d had none like them.\n",
                    side,
                    counts.path("allSessions").asLong(0),
                    counts.path("sessions").asLong(0),
                    counts.path("youngSessions").asLong(0),
                    counts.path("unmatchedSessions").asLong(0)));
        }
        answer.path("notes")
                .forEach(note -> out.append("- ").append(sentence(note)).append("\n"));
        answer.path("newLeaks")
                .forEach(leak -> out.append("- A leak that the baseline did not report: ")
                        .append(code(leak.path("leakingClass").asString("")))
                        .append("\n"));
        return out.toString();
    }

    private static String row(JsonNode check) {
        String name = check.path("name").asString("");
        String verdict = check.path("verdict").asString("");
        boolean hasData = check.at("/candidate/sessions").asLong(0) > 0;
        return "| %s | %s | %s | %s | %s | %s |\n"
                .formatted(
                        TITLES.getOrDefault(name, name),
                        !hasData ? "no data" : verdict.equals("fail") ? "**fail**" : verdict,
                        reading(check.path("baseline")),
                        reading(check.path("candidate")),
                        ratio(check.path("ratio"), "–"),
                        hasData
                                ? ratio(check.path("ratioLow"), "0") + " to " + ratio(check.path("ratioHigh"), "∞")
                                : "–");
    }

    private static String reading(JsonNode side) {
        if (side.has("rate")) {
            return String.format(
                    Locale.ROOT,
                    "%.2f%% (%,d of %,d)",
                    100 * side.path("rate").asDouble(),
                    side.path("deaths").asLong(),
                    side.path("sessions").asLong());
        }
        return side.has("p90Bytes") ? ByteSizes.format(side.path("p90Bytes").asLong()) : "–";
    }

    private static String ratio(JsonNode ratio, String missing) {
        return ratio.isNumber() ? String.format(Locale.ROOT, "%.2f", ratio.asDouble()) : missing;
    }

    /** The service's sentences quote names that devices chose. A backslash would not stop a mention or a link. */
    private static String sentence(JsonNode text) {
        return UNSAFE_WORD
                .matcher(oneLine(text.asString("")))
                .replaceAll(word -> Matcher.quoteReplacement(code(word.group())));
    }

    /** A code span ends only at as many backticks as began it. Spaces keep the text's own apart from them. */
    private static String code(String text) {
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        String fence = "`".repeat(longest + 1);
        String padding = longest == 0 ? "" : " ";
        return fence + padding + oneLine(text) + padding + fence;
    }

    private static String oneLine(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }
}
