package dev.headroom.releases;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's one order of version names, from the oldest to the newest.
 *
 * <p>Android lets an app call its versions anything, so a name is read as a release number, then perhaps a stage such
 * as {@code rc1} or {@code debug}, then anything else, which is taken for a build or a flavour of that release:
 *
 * <pre>unknown &lt; 1.9 &lt; 1.10 &lt; 2.0.0-debug &lt; 2.0.0-rc2 &lt; 2.0.0-rc10 &lt; 2.0.0 &lt; 2.0.0+45 &lt; 2.0.0 (46)</pre>
 *
 * Semantic versioning would put {@code 2.0.0-google} and {@code 2.0.0-hotfix} before 2.0.0 as well. On Android those
 * are shipped releases, so only the words in {@link #STAGES} make a pre-release.
 */
public final class VersionOrder {
    /** A total order: only equal names compare as equal. Names without a number come first. */
    public static final Comparator<String> OLDEST_FIRST =
            Comparator.comparing(Name::of, Name.ORDER).thenComparing(Comparator.naturalOrder());

    private static final int FINAL = 5;

    private static final Map<String, Integer> STAGES = Map.ofEntries(
            Map.entry("debug", 0),
            Map.entry("dev", 0),
            Map.entry("develop", 0),
            Map.entry("development", 0),
            Map.entry("local", 0),
            Map.entry("snapshot", 0),
            Map.entry("nightly", 0),
            Map.entry("canary", 0),
            Map.entry("internal", 0),
            Map.entry("dogfood", 0),
            Map.entry("qa", 0),
            Map.entry("staging", 0),
            Map.entry("test", 0),
            Map.entry("alpha", 1),
            Map.entry("beta", 2),
            Map.entry("eap", 3),
            Map.entry("pre", 3),
            Map.entry("preview", 3),
            Map.entry("rc", 4));

    /** As in {@code v8.4.1-rc1}. The repeats are possessive, since devices choose the text. */
    private static final Pattern NUMBERED = Pattern.compile("v?+(?<number>\\d[\\d.]*+)(?<suffix>.*+)", Pattern.DOTALL);

    /** A commit's hash, as in {@code 9f3c2e1}, may start with a digit, which says nothing of its age. */
    private static final Pattern COMMIT_HASH = Pattern.compile("(?=\\d*+[a-f])[0-9a-f]{7,}+");

    private static final Pattern WORD_OR_NUMBER = Pattern.compile("\\p{L}++|\\d++");

    private VersionOrder() {}

    /** Whether the name says where it belongs. {@code unknown}, a code name and a commit's hash do not. */
    public static boolean isNumbered(String version) {
        return !Name.of(version).number().isEmpty();
    }

    /** Whether it is a stage on the way to its release, as {@code 2.0.0-rc1} and {@code 1.1.0-debug} are. */
    public static boolean isPreRelease(String version) {
        return Name.of(version).stage() != FINAL;
    }

    /** Like {@link #OLDEST_FIRST}, but spellings of one version, such as {@code v2.0} and {@code 2.0.0}, are equal. */
    public static int compareIgnoringSpelling(String a, String b) {
        return Name.ORDER.compare(Name.of(a), Name.of(b));
    }

    /** {@code number} has no trailing zeros but a first one, and is empty if the name has none. */
    private record Name(List<String> number, int stage, List<String> suffix) {
        static final Comparator<Name> ORDER = Comparator.comparing(Name::number, Name::compareParts)
                .thenComparingInt(Name::stage)
                .thenComparing(Name::suffix, Name::compareParts);

        static Name of(String version) {
            String text = version.toLowerCase(Locale.ROOT);
            Matcher numbered = NUMBERED.matcher(text);
            if (!numbered.matches() || COMMIT_HASH.matcher(text).matches()) {
                return new Name(List.of(), FINAL, parts(text));
            }
            List<String> number = parts(numbered.group("number"));
            while (number.size() > 1 && number.get(number.size() - 1).equals("0")) {
                number = number.subList(0, number.size() - 1);
            }
            List<String> suffix = parts(numbered.group("suffix"));
            int stage = suffix.stream()
                    .filter(STAGES::containsKey)
                    .findFirst()
                    .map(STAGES::get)
                    .orElse(FINAL);
            return new Name(number, stage, suffix);
        }

        /** The words, and the numbers without leading zeros. */
        private static List<String> parts(String text) {
            return WORD_OR_NUMBER
                    .matcher(text)
                    .results()
                    .map(MatchResult::group)
                    .map(part -> part.replaceFirst("^0+(?=\\d)", ""))
                    .toList();
        }

        private static int compareParts(List<String> a, List<String> b) {
            // Numbers come before words. They may be too large for a long, and the longer one is the larger.
            Comparator<String> order = Comparator.<String>comparingInt(
                            part -> Character.isDigit(part.charAt(0)) ? part.length() : Integer.MAX_VALUE)
                    .thenComparing(Comparator.naturalOrder());
            return Arrays.compare(a.toArray(String[]::new), b.toArray(String[]::new), order);
        }
    }
}
