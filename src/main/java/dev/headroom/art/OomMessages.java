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

/**
 * Tells from an {@code OutOfMemoryError}'s message, or else from its stack, what ran out and how much was asked for.
 */
public final class OomMessages {
    private static final long LARGE_WITHOUT_LIMIT = 16 * DeviceClass.MIB;

    // Failed to allocate a 96 byte allocation with 2159344 free bytes and 2108KB until OOM, …
    // Out of memory on a 1464-byte allocation.
    private static final Pattern ALLOCATION =
            Pattern.compile("(?:failed to allocate|out of memory on) an? (\\d++)[ -]?byte");
    private static final Pattern GROWTH_LIMIT = Pattern.compile("growth limit (\\d++)");
    private static final Pattern CONTIGUOUS = Pattern.compile("largest possible contiguous allocation (\\d++)");
    private static final Pattern UNTIL_OOM = Pattern.compile("and (\\d{1,10}+) ?([kmg]?)b until oom");

    // Cannot reserve 2048 bytes of direct buffer memory
    // Exhausted heap space, trying to allocate 400032 bytes.       Dart
    // Trying to allocate: 8589934592B with 16 alignment.           Unity
    private static final Pattern OTHER_REQUEST =
            Pattern.compile("(?:cannot reserve|trying to allocate:?) (\\d++)(?: bytes|b )");
    private static final Pattern SPACES = Pattern.compile("[\\s\\u00a0]++");

    /** The other messages. The first match wins. */
    private static final List<Rule> RULES = List.of(
            new Rule(OomKind.HEAP_EXHAUSTED, "thrown while trying to"),
            new Rule(OomKind.LARGE_ALLOCATION, "would overflow", "requested array size exceeds", "required array"),
            new Rule(OomKind.FILE_DESCRIPTOR, "too many open files"),
            new Rule(OomKind.THREAD, "pthread_create", "jni env: failed anonymous mmap", "native thread"),
            new Rule(OomKind.FILE_DESCRIPTOR, "could not allocate jni env"),
            new Rule(OomKind.BITMAP, "bitmap size exceeds"),
            new Rule(OomKind.NATIVE, NativeRuntimes.PHRASES),
            new Rule(OomKind.HEAP_EXHAUSTED, "heap size=", "java heap space", "gc overhead limit"),
            new Rule(OomKind.METASPACE, "metaspace", "compressed class space", "permgen space"),
            new Rule(OomKind.DIRECT_BUFFER, "direct buffer memory"),
            new Rule(OomKind.NATIVE, "native alloc", "native heap", "map failed", "native memory"),
            new Rule(OomKind.THREAD, "(stack size ", "thread creation failed"),
            // What JNI code says when the C library, or JNI's table of references, has nothing left.
            new Rule(OomKind.NATIVE, "malloc", "calloc", "realloc", "mmap", "enomem", "cannot allocate memory"),
            new Rule(OomKind.NATIVE, "bad_alloc", "bad allocation", "pushlocalframe", "ensurelocalcapacity"),
            new Rule(OomKind.BITMAP, "bitmap"));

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
        // Most often the stack starts with the same message, and need not be read.
        boolean repeated = stackTrace != null
                && message != null
                && stackTrace.startsWith("java.lang.OutOfMemoryError: " + message + "\n")
                && isKnown(message);
        String inStack = stackTrace == null || repeated ? null : OomStacks.message(stackTrace);
        if (inStack != null
                && !inStack.isEmpty()
                && (message == null || inStack.startsWith(message) || !isKnown(message))) {
            best = inStack;
        }
        Reading reading = read(requireNonNullElse(best, ""));
        Oom oom = new Oom(
                at,
                reading.kind(),
                reading.requestedBytes(),
                reading.growthLimitBytes(),
                best,
                stackTrace,
                fatal,
                screen);
        return stackTrace == null || oom.kind() != OomKind.UNKNOWN
                ? oom
                : OomClue.inStack(stackTrace).applyTo(oom);
    }

    static boolean isKnown(String message) {
        Reading reading = read(message);
        return reading.kind() != OomKind.UNKNOWN || reading.requestedBytes() != null;
    }

    /** Whether the message's own figures say that the heap could have grown by what was asked for. */
    static boolean heapHadRoom(String message) {
        String text = normalised(message);
        Long requested = number(ALLOCATION, text);
        Long room = room(text);
        return requested != null && room != null && room >= requested;
    }

    /** Whether an {@code OutOfMemoryError} is the exception or one of its causes. A frame of that name is not. */
    public static boolean mentionsOom(String stackTrace) {
        return OomStacks.message(stackTrace) != null;
    }

    private static Reading read(String message) {
        String text = normalised(message);
        Long requested = number(ALLOCATION, text);
        if (requested != null) {
            Long limit = growthLimit(text);
            return new Reading(
                    allocationKind(text, requested, limit), requested == Long.MAX_VALUE ? null : requested, limit);
        }
        for (Rule rule : RULES) {
            if (rule.phrases().stream().anyMatch(text::contains)) {
                return new Reading(rule.kind(), number(OTHER_REQUEST, text), null);
            }
        }
        return new Reading(OomKind.UNKNOWN, null, null);
    }

    private static String normalised(String message) {
        return SPACES.matcher(message).replaceAll(" ").toLowerCase(Locale.ROOT);
    }

    private static OomKind allocationKind(String text, long requested, @Nullable Long limit) {
        boolean saysFull = text.contains("giving up on allocation");
        if (!saysFull && text.contains("fragmentation")) {
            // Through Android 11, ART blames fragmentation without comparing the two sizes.
            Long contiguous = number(CONTIGUOUS, text);
            if (contiguous == null || contiguous < requested) {
                return OomKind.FRAGMENTATION;
            }
            saysFull = true;
        }
        long much = limit == null ? LARGE_WITHOUT_LIMIT : (limit + 9) / 10;
        long room = requireNonNullElse(room(text), 0L);
        // ART also gives up on a half-empty heap, if the request would leave under 1% of it free.
        if (requested >= much && !(saysFull && room < much)) {
            return OomKind.LARGE_ALLOCATION;
        }
        // With that much to spare it was the system that refused, for want of descriptors or of address space.
        return room - requested >= much ? OomKind.UNKNOWN : OomKind.HEAP_EXHAUSTED;
    }

    /** How far the heap was from its limit. Past the limit, a 32-bit ART prints the negative distance as 3GB or so. */
    private static @Nullable Long room(String text) {
        Matcher size = UNTIL_OOM.matcher(text);
        if (!size.find() || size.group(2).equals("g")) {
            return null;
        }
        long bytes = Long.parseLong(size.group(1))
                << (size.group(2).isEmpty() ? 0 : size.group(2).equals("k") ? 10 : 20);
        return bytes < 2048 * DeviceClass.MIB ? bytes : null;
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
