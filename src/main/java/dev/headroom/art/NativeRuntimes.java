package dev.headroom.art;

import java.util.List;
import java.util.Locale;

/** What the runtimes that apps bring along say when they run out. Their heaps are native memory, outside ART's. */
public final class NativeRuntimes {
    private static final String DART = "Exhausted heap space";

    private static final List<String> LAST_WORDS = List.of(
            // Hermes, which is React Native's
            "LLVM ERROR: OOM",
            "Max heap size was exceeded",
            // Dart, which is Flutter's
            DART,
            // Unity
            "Could not allocate memory: System out of memory",
            // V8, in NativeScript and Node
            "JavaScript heap out of memory",
            "Fatal javascript OOM",
            "Fatal JavaScript out of memory",
            // Mono, which is Xamarin's
            "Garbage collector could not allocate",
            // The C++ library, in its plain and its mangled spelling
            "exception of type std::bad_alloc",
            "exception of type St9bad_alloc",
            // Android's allocator
            "Scudo ERROR: out of memory");

    /** In lower case. */
    static final List<String> PHRASES =
            LAST_WORDS.stream().map(words -> words.toLowerCase(Locale.ROOT)).toList();

    private NativeRuntimes() {}

    /** Whether a line of a log says so. */
    public static boolean ranOut(String line) {
        for (String words : LAST_WORDS) {
            if (line.contains(words)) {
                return true;
            }
        }
        return false;
    }

    /** Dart throws an error that the app can catch. The others end the process. */
    public static boolean diesOf(String line) {
        return !line.contains(DART);
    }
}
