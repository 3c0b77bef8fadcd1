package dev.headroom.art;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@code OutOfMemoryError} in a printed stack trace, which may be a chain of causes behind log prefixes. */
public final class OomStacks {
    private static final int BLAMED_FRAMES = 5;

    /** The class loader and module that a desktop JVM puts first. */
    private static final String MODULE = "(?:[\\w.@-]{0,80}+/){0,2}?";

    /** A hidden class, such as a lambda's, has a slash and an address within its name. */
    private static final String METHOD = "[^\\s\\u00a0(/]++(?:/(?:0x)?+\\p{XDigit}++\\.[^\\s\\u00a0(]++)?+";

    // at app//com.example.Shop.open(Shop.java:12)
    private static final Pattern FRAME =
            Pattern.compile("(?:^|[\\s:\\]\\u00a0])at[ \\u00a0]" + MODULE + "(?<method>" + METHOD + ")[ \\u00a0]?\\(");

    private static final Pattern ERROR = Pattern.compile(
            "(?:java\\.lang\\.|^\\s{0,40}+|Caused by: )OutOfMemoryError(?::|\\s*+$|(?= \\())",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern ELIDED = Pattern.compile("\\.\\.\\. (\\d{1,6}) (?:more|common frames omitted)");

    /** One exception of the chain. {@code oomMessage} is null unless its heading names the error. */
    private record Thrown(@Nullable String oomMessage, List<String> frames) {}

    private OomStacks() {}

    /**
     * The frames to group by, as {@code class.method} without what varies between builds: the platform method that
     * was called, then the first five frames of other code. The platform's inner frames vary with Android's version,
     * so they are taken only where there is nothing else. Empty if the error has no frames.
     */
    public static List<String> blamedFrames(String stackTrace) {
        List<Thrown> chain = chain(stackTrace, true);
        List<String> frames = requireNonNullElse(oom(chain), chain.get(0)).frames().stream()
                .filter(frame -> !CodeNames.isSyntheticMethod(frame))
                .toList();
        int firstOwn = 0;
        while (firstOwn < frames.size() && CodeNames.isPlatform(frames.get(firstOwn))) {
            firstOwn++;
        }
        Stream<String> blamed = firstOwn == frames.size()
                ? frames.stream().limit(BLAMED_FRAMES)
                : Stream.concat(
                        frames.subList(Math.max(0, firstOwn - 1), firstOwn).stream(),
                        frames.stream()
                                .filter(frame -> !CodeNames.isPlatform(frame))
                                .limit(BLAMED_FRAMES));
        return blamed.map(CodeNames::stableMethod).toList();
    }

    /** The error's message, which may be empty, or null if there is no such error. */
    static @Nullable String message(String stackTrace) {
        Thrown oom = oom(chain(stackTrace, false));
        return oom == null ? null : oom.oomMessage();
    }

    /** The deepest, since a wrapper's heading repeats that of its cause. */
    private static @Nullable Thrown oom(List<Thrown> chain) {
        for (int i = chain.size() - 1; i >= 0; i--) {
            if (chain.get(i).oomMessage() != null) {
                return chain.get(i);
            }
        }
        return null;
    }

    private static List<Thrown> chain(String stackTrace, boolean withFrames) {
        List<Thrown> chain = new ArrayList<>(List.of(new Thrown(null, new ArrayList<>())));
        int suppressedColumn = -1;
        for (String line : (Iterable<String>) stackTrace.lines()::iterator) {
            int cause = line.indexOf("Caused by:");
            if (suppressedColumn >= 0 && (cause < 0 || cause >= suppressedColumn)) {
                continue;
            }
            suppressedColumn = line.indexOf("Suppressed: ");
            if (suppressedColumn >= 0) {
                continue;
            }
            boolean mayNameError = line.toLowerCase(Locale.ROOT).contains("outofmemoryerror");
            if (!mayNameError && !withFrames) {
                continue;
            }
            List<String> frames = chain.get(chain.size() - 1).frames();
            Matcher error = ERROR.matcher(line);
            Matcher frame = FRAME.matcher(line);
            Matcher elided = ELIDED.matcher(line);
            if (mayNameError && error.find()) {
                // A trace that lost its line breaks has its frames on the same line.
                int end = frame.find(error.end()) ? frame.start() : line.length();
                var oom = new Thrown(line.substring(error.end(), end).strip(), new ArrayList<>());
                chain.add(oom);
                addFrames(frame.region(end, line.length()), oom.frames());
            } else if (cause >= 0) {
                chain.add(new Thrown(null, new ArrayList<>()));
            } else if (elided.find() && chain.size() > 1) {
                // They are the last frames of the exception before. The top few are all that is ever read.
                List<String> outer = chain.get(chain.size() - 2).frames();
                int from = outer.size() - Integer.parseInt(elided.group(1));
                if (from >= 0 && frames.size() < 200) {
                    frames.addAll(outer.subList(from, Math.min(outer.size(), from + 200)));
                }
            } else {
                addFrames(frame, frames);
            }
        }
        return chain;
    }

    private static void addFrames(Matcher frame, List<String> frames) {
        while (frame.find()) {
            frames.add(frame.group("method"));
        }
    }
}
