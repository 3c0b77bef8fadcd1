package dev.headroom.art;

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

    /** Of the frames that "... 12 more" stands for, only the top few are ever read. */
    private static final int MAX_ELIDED_FRAMES = 200;

    // java.lang.OutOfMemoryError: message
    // **java.lang.OutOfMemoryError** in **MainActivity**       Bugsnag, with the message on the next line
    private static final Pattern ERROR = Pattern.compile(
            "(?:java\\.lang\\.|^[\\s*]{0,40}+|Caused by:? |Exception:? )OutOfMemoryError"
                    + "(?: ?[:·]|\\*{0,2}+(?: in [\\w.$*]{1,300}+)?+\\s*+$|(?= \\())",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern WRAPPER = Pattern.compile("(?<!Fatal )Exception: ");
    private static final Pattern ELIDED = Pattern.compile("\\.\\.\\. (\\d{1,6}) (?:more|common frames omitted)");

    /** Sentry lists the exceptions of a chain one after another, and a thread dump its threads. */
    private static final Pattern OTHER_STACK = Pattern.compile(
            "^\\s*+[\\w.$]{1,300}+(?<=Exception|Error)(?::|\\s*+$)|\" (?:daemon )?+(?:#\\d++ )?+(?:daemon )?+(?:prio|tid)=");

    /** Where the runtime has no room to build the error, the stack that it prints starts within that attempt. */
    private static final Pattern BUILDS_ERROR = Pattern.compile(
            "java\\.lang\\.(?:Throwable\\.(?:nativeF|f)illInStackTrace|(?:Throwable|\\w*Error)\\.<init>)");

    /** One exception of the chain, or one thread. */
    private static final class Thrown {
        final List<String> frames = new ArrayList<>();

        /** Null unless its heading names the error. */
        @Nullable
        String oomMessage;

        /** Whether the heading is that of another exception, whose message names the error. */
        boolean quoted;

        boolean isCause;

        Thrown(@Nullable String oomMessage) {
            this.oomMessage = oomMessage;
        }
    }

    private OomStacks() {}

    /**
     * The frames to group by, as {@code class.method} without what varies between builds: the platform method that
     * was called, then the first five frames of other code. The platform's inner frames vary with Android's version,
     * so they are taken only where there is nothing else. Empty if the error has no frames.
     */
    public static List<String> blamedFrames(String stackTrace) {
        List<String> frames = frames(stackTrace).stream()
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

    /** The error's own frames as {@code class.method}, or those that come first if no error is named above them. */
    static List<String> frames(String stackTrace) {
        List<Thrown> chain = chain(stackTrace);
        Thrown oom = oom(chain);
        // App Center's tickets name the error below its frames.
        return (oom != null && (oom.isCause || !oom.frames.isEmpty()) ? Stream.of(oom) : chain.stream())
                .map(thrown -> thrown.frames)
                .filter(frames -> !frames.isEmpty())
                .limit(1)
                .flatMap(List::stream)
                .dropWhile(frame -> BUILDS_ERROR.matcher(frame).matches())
                .toList();
    }

    /** The error's message, which may be empty, or null if there is no such error. */
    static @Nullable String message(String stackTrace) {
        Thrown oom = mayNameError(stackTrace) ? oom(chain(stackTrace)) : null;
        return oom == null ? null : oom.oomMessage;
    }

    /**
     * The last, since a wrapper's heading repeats that of its cause. Sentry lists causes first, so an error that only
     * stands in another's message is taken only where there is no other.
     */
    private static @Nullable Thrown oom(List<Thrown> chain) {
        return chain.stream()
                .filter(thrown -> thrown.oomMessage != null)
                .reduce((earlier, later) ->
                        later.quoted && !earlier.quoted && !earlier.frames.isEmpty() ? earlier : later)
                .orElse(null);
    }

    private static List<Thrown> chain(String stackTrace) {
        List<Thrown> chain = new ArrayList<>(List.of(new Thrown(null)));
        int suppressedColumn = -1;
        boolean afterGap = false;
        for (String line : PrintedFrame.lines(stackTrace)) {
            int cause = line.indexOf("Caused by");
            if (suppressedColumn >= 0 && (cause < 0 || cause >= suppressedColumn)) {
                continue;
            }
            suppressedColumn = line.indexOf("Suppressed: ");
            if (suppressedColumn < 0 && !line.isBlank()) {
                read(line, afterGap, chain);
            }
            afterGap = line.isBlank();
        }
        return chain;
    }

    private static void read(String line, boolean afterGap, List<Thrown> chain) {
        Thrown current = chain.get(chain.size() - 1);
        PrintedFrame frame = PrintedFrame.in(line);
        Matcher error = ERROR.matcher(line);
        Matcher elided = ELIDED.matcher(line);
        if (frame != null) {
            current.frames.add(frame.name());
        } else if (mayNameError(line) && error.find()) {
            var oom = new Thrown(line.substring(error.end()).strip());
            oom.quoted = WRAPPER.matcher(line).region(0, error.start()).find();
            oom.isCause = line.contains("Caused by");
            chain.add(oom);
        } else if (elided.find() && chain.size() > 1) {
            // They are the last frames of the exception before.
            List<String> outer = chain.get(chain.size() - 2).frames;
            int from = outer.size() - Integer.parseInt(elided.group(1));
            if (from >= 0 && current.frames.size() < MAX_ELIDED_FRAMES) {
                current.frames.addAll(outer.subList(from, Math.min(outer.size(), from + MAX_ELIDED_FRAMES)));
            }
        } else if (line.contains("Caused by") || (!current.frames.isEmpty() && startsOtherStack(line, afterGap))) {
            chain.add(new Thrown(null));
        } else if ("".equals(current.oomMessage) && current.frames.isEmpty() && OomMessages.isKnown(line)) {
            current.oomMessage = line.strip();
        }
    }

    /**
     * Crashlytics heads each further thread with an empty line and its bare name. A thread dump has lines about locks.
     */
    private static boolean startsOtherStack(String line, boolean afterGap) {
        return (afterGap && !line.strip().startsWith("- "))
                || OTHER_STACK.matcher(line).find();
    }

    private static boolean mayNameError(String text) {
        return text.toLowerCase(Locale.ROOT).contains("outofmemoryerror");
    }
}
