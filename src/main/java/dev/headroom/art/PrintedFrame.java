package dev.headroom.art;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One frame of a stack, as the runtime or a crash console prints it. {@code before + "a.B.c(B.java:1)" + after} is the
 * same line in Java's own form.
 *
 * @param before the indentation or log prefix, then "at " and any module
 * @param file whatever stands in a source file's place, which may be nothing
 * @param line 0 if there is none
 */
public record PrintedFrame(String before, String className, String method, String file, int line, String after) {
    /** No log prefix is longer. Text that is, is a message or an earlier frame. */
    private static final int MAX_PREFIX = 300;

    /**
     * A Java name. Compilers add dashes, constructors have angle brackets, and a restored frame may list alternatives.
     */
    private static final String NAME = "[\\p{L}\\p{N}_$.<>|-]{1,1000}+";

    /** A hidden class, such as a desktop JVM's lambda, has a slash and an address within its name. */
    private static final String METHOD = "(?<method>" + NAME + "(?:/(?:0x)?+\\p{XDigit}{5,16}+\\." + NAME + ")?+)";

    /** The class loader and module that a desktop JVM puts first. */
    private static final String MODULE = "(?:[\\w.@-]{0,80}+/){0,2}?";

    /** Play services puts its version there, with parentheses of its own. */
    private static final String PLACE = "\\((?<place>[^()]{0,300}+(?:\\([^()]{0,100}+\\)[^()]{0,300}+)?+)(?:\\)|$)";

    private static final String AT = "(?<![^\\s:\\]])at {1,4}+";
    private static final String INDENT = "^[\\s>`]{0,200}+";

    // at app//a.B.c(B.java:12)
    // at a.B.c (B.java:12)             Play Console
    // at a.B.c + 12(B.java:12)         Crashlytics, until 2020
    private static final Pattern JAVA =
            Pattern.compile(AT + MODULE + "(?<start>)" + METHOD + "(?: \\+ -?\\d{1,9}+)?+ ?" + PLACE);

    private static final List<Pattern> FORMS = List.of(
            JAVA,
            // at byte[] a.B.c(int, java.lang.String) (B.java:12)       ART, as it aborts
            Pattern.compile(AT + "(?<start>)[\\w$.\\[\\]]{1,600}+ " + METHOD + "\\([^()]{0,2000}+\\) " + PLACE),
            // at a.B.c                     Play Console, where there is no source file
            Pattern.compile("(?:^|[:\\]])[\\s>]{0,200}+at (?<start>)" + METHOD + "(?<place>)(?=\\s*+$)"),
            // a.B.c (B.java:12)            copied from the pages of Crashlytics or Bugsnag, perhaps numbered
            Pattern.compile(INDENT + "(?<start>)(?:#?\\d{1,4}+\\.?+\\s++)?+" + METHOD + " ?" + PLACE + "(?=;?\\s*+$)"),
            // a.B.c B.java:12              App Center
            Pattern.compile(INDENT + "(?<start>)" + METHOD + " (?<place>[\\w$ .-]{1,200}+:-?\\d{1,9}+)(?=\\s*+$)"),
            // a.B.c;                       App Center, in the tickets that it files
            Pattern.compile(INDENT + "(?<start>)" + METHOD + "(?<place>)(?=;\\s*+$)"),
            // B.java:12 - a.B.c            Bugsnag
            Pattern.compile(INDENT + "(?<start>)(?<place>.{0,300}?:-?\\d{1,9}+) (?:[-·] )?+" + METHOD + "(?=\\s*+$)"));

    // a.B in c at line 12, or a.B:12 in c      copied from Sentry's page
    private static final Pattern SENTRY = Pattern.compile("(?<indent>" + INDENT + ")(?<class>" + NAME
            + ")(?::(?<lineFirst>\\d{1,9}+))?+ in (?<method>[\\w$<>-]{1,300}+)(?: at line (?<line>\\d{1,9}+))?+"
            + "(?: within \\S++)?+(?: ?In App)?+\\s*+");

    /** A native method's line is negative. Dalvik marks a line that it is unsure of with a tilde. */
    private static final Pattern LINE = Pattern.compile(":(?:PC:|~)?+(?:-\\d{1,9}+|(?<line>\\d{1,9}+))?+$");

    private static final Pattern CAUSE = Pattern.compile("(?<=\\)|more) {1,8}+(?=Caused by|\\.\\.\\. \\d)");

    /** The lines of a stack. One that has lost its line breaks gets them back. */
    public static List<String> lines(String stackTrace) {
        List<String> lines = new ArrayList<>();
        String text = stackTrace.replace('\u00a0', ' ').replace("&lt;init&gt;", "<init>");
        for (String line : text.split("\r*+\n|\r++", -1)) {
            int[] starts =
                    JAVA.matcher(line).results().mapToInt(MatchResult::start).toArray();
            boolean runTogether = starts.length > 1
                    || (starts.length == 1
                            && (starts[0] > MAX_PREFIX || line.lastIndexOf("OutOfMemoryError", starts[0]) >= 0));
            if (!runTogether) {
                lines.add(line);
                continue;
            }
            lines.add(line.substring(0, starts[0]).stripTrailing());
            for (int i = 0; i < starts.length; i++) {
                String frame = line.substring(starts[i], i + 1 < starts.length ? starts[i + 1] : line.length());
                lines.addAll(List.of(CAUSE.split("\t" + frame.stripTrailing())));
            }
        }
        return lines;
    }

    /** Null if the line, one of {@link #lines}, is no frame. */
    public static @Nullable PrintedFrame in(String line) {
        for (Pattern form : FORMS) {
            Matcher found = form.matcher(line);
            if (found.find() && namesMethod(found.group("method"))) {
                return of(line, found);
            }
        }
        Matcher sentry = SENTRY.matcher(line);
        if (!sentry.matches() || !isSentryFrame(sentry)) {
            return null;
        }
        String number = requireNonNullElse(sentry.group("line"), requireNonNullElse(sentry.group("lineFirst"), "0"));
        return new PrintedFrame(
                sentry.group("indent") + "at ",
                sentry.group("class"),
                sentry.group("method"),
                "",
                Integer.parseInt(number),
                "");
    }

    /** "java.lang.OutOfMemoryError in MainActivity" is a title, and "failed in time" is prose. */
    private static boolean isSentryFrame(Matcher sentry) {
        boolean hasLine = sentry.group("line") != null || sentry.group("lineFirst") != null;
        return hasLine || (sentry.group("class").contains(".") && namesMethod(sentry.group("class")));
    }

    /** "java.lang.OutOfMemoryError (Heap Size=7000KB)" has the shape of a frame. */
    private static boolean namesMethod(String name) {
        return name.lastIndexOf('.') > 0 && !name.endsWith(".OutOfMemoryError");
    }

    private static PrintedFrame of(String line, Matcher found) {
        String before = line.substring(0, found.start("start"));
        String name = found.group("method");
        int dot = name.lastIndexOf('.');
        String place = found.group("place").strip();
        Matcher number = LINE.matcher(place);
        boolean numbered = number.find();
        return new PrintedFrame(
                before.contains("at ") ? before : before + "at ",
                name.substring(0, dot),
                // A web page takes <init> for a tag, and hides it.
                dot == name.length() - 1 ? "<init>" : name.substring(dot + 1),
                numbered ? place.substring(0, number.start()) : place,
                numbered ? Integer.parseInt(requireNonNullElse(number.group("line"), "0")) : 0,
                line.substring(found.end()));
    }

    /** {@code class.method} */
    public String name() {
        return className + "." + method;
    }
}
