package dev.headroom.art;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells from an {@code OutOfMemoryError}'s message what ran out, and how much was asked for. */
public final class OomMessages {
    private static final long LARGE_WITHOUT_LIMIT = 16 * DeviceClass.MIB;

    // Failed to allocate a 96 byte allocation with 2159344 free bytes and 2108KB until OOM, …
    // Out of memory on a 1464-byte allocation.
    private static final Pattern ALLOCATION =
            Pattern.compile("(?:failed to allocate|out of memory on) an? (\\d++)[ -]?byte");
    private static final Pattern GROWTH_LIMIT = Pattern.compile("growth limit (\\d++)");
    private static final Pattern CONTIGUOUS = Pattern.compile("largest possible contiguous allocation (\\d++)");
    private static final Pattern DIRECT = Pattern.compile("cannot reserve (\\d++) bytes of direct buffer");
    private static final Pattern SPACES = Pattern.compile("[\\s\\u00a0]++");

    /** The other messages. The first match wins. */
    private static final List<Rule> RULES = List.of(
            new Rule(OomKind.HEAP_EXHAUSTED, "thrown while trying to"),
            new Rule(OomKind.LARGE_ALLOCATION, "would overflow", "requested array size exceeds", "required array"),
            new Rule(OomKind.THREAD, "pthread_create", "jni env: failed anonymous mmap", "native thread"),
            new Rule(OomKind.FILE_DESCRIPTOR, "too many open files", "could not allocate jni env"),
            new Rule(OomKind.BITMAP, "bitmap size exceeds"),
            new Rule(OomKind.HEAP_EXHAUSTED, "heap size=", "java heap space", "gc overhead limit"),
            new Rule(OomKind.METASPACE, "metaspace", "compressed class space", "permgen space"),
            new Rule(OomKind.DIRECT_BUFFER, "direct buffer memory"),
            new Rule(OomKind.NATIVE, "native alloc", "native heap", "map failed", "native memory"),
            new Rule(OomKind.THREAD, "(stack size ", "thread creation failed"));

    private record Rule(OomKind kind, List<String> phrases) {
        Rule(OomKind kind, String... phrases) {
            this(kind, List.of(phrases));
        }
    }

    private record Reading(
            OomKind kind,
            @Nullable Long requestedBytes,
            @Nullable Long growthLimitBytes) {}

    private OomMessages() {}

    /**
     * The error. Where the stack trace holds the error's own message, and {@code message} is missing, cut short or
     * that of a wrapping exception, the one from the stack trace takes its place.
     */
    public static Oom parse(
            long at, @Nullable String message, @Nullable String stackTrace, boolean fatal, @Nullable String screen) {
        String best = message;
        String inStack = stackTrace == null ? null : OomStacks.message(stackTrace);
        if (inStack != null
                && !inStack.isEmpty()
                && (message == null
                        || inStack.startsWith(message)
                        || read(message).kind() == OomKind.UNKNOWN)) {
            best = inStack;
        }
        Reading reading = read(requireNonNullElse(best, ""));
        return new Oom(
                at,
                reading.kind(),
                reading.requestedBytes(),
                reading.growthLimitBytes(),
                best,
                stackTrace,
                fatal,
                screen);
    }

    /** Whether an {@code OutOfMemoryError} is the exception or one of its causes. A frame of that name is not. */
    public static boolean mentionsOom(String stackTrace) {
        return OomStacks.message(stackTrace) != null;
    }

    private static Reading read(String message) {
        String text = SPACES.matcher(message).replaceAll(" ").toLowerCase(Locale.ROOT);
        Long requested = number(ALLOCATION, text);
        if (requested != null) {
            Long limit = growthLimit(text);
            return new Reading(
                    allocationKind(text, requested, limit), requested == Long.MAX_VALUE ? null : requested, limit);
        }
        for (Rule rule : RULES) {
            if (rule.phrases().stream().anyMatch(text::contains)) {
                return new Reading(rule.kind(), number(DIRECT, text), null);
            }
        }
        return new Reading(OomKind.UNKNOWN, null, null);
    }

    private static OomKind allocationKind(String text, long requested, @Nullable Long limit) {
        if (text.contains("giving up on allocation")) {
            return OomKind.HEAP_EXHAUSTED;
        }
        if (text.contains("fragmentation")) {
            // Through Android 11, ART blames fragmentation without comparing the two sizes.
            Long contiguous = number(CONTIGUOUS, text);
            return contiguous != null && contiguous >= requested ? OomKind.HEAP_EXHAUSTED : OomKind.FRAGMENTATION;
        }
        long large = limit == null ? LARGE_WITHOUT_LIMIT : (limit + 9) / 10;
        return requested >= large ? OomKind.LARGE_ALLOCATION : OomKind.HEAP_EXHAUSTED;
    }

    /** A limit is a whole number of KiB. Where it ends the text and is not, digits were cut off. */
    private static @Nullable Long growthLimit(String text) {
        Long limit = number(GROWTH_LIMIT, text);
        if (limit == null || limit < DeviceClass.MIB || limit > 1L << 40) {
            return null;
        }
        boolean whole = limit % 1024 == 0 || text.contains("growth limit " + limit + ";");
        return whole ? limit : null;
    }

    /** The pattern's number, or the largest long where it is larger still. */
    private static @Nullable Long number(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            return null;
        }
        return matcher.group(1).length() > 18 ? Long.MAX_VALUE : Long.parseLong(matcher.group(1));
    }
}
