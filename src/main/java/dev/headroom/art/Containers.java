package dev.headroom.art;

import java.util.List;

/**
 * Tells classes that only hold things from the objects that own them. Their insides vary with their size and with
 * Android's version, and say nothing about an app.
 *
 * <p>Stored signatures are hashes of what these methods leave of a path, so a change here regroups leaks or retainers.
 */
public final class Containers {
    /** Packages with nothing but collections in them. */
    private static final List<String> COLLECTION_PACKAGES =
            List.of("androidx.collection.", "kotlin.collections.", "com.google.common.collect.");

    private static final String JAVA_UTIL = "java.util.";
    private static final List<String> ANDROID_UTIL = List.of("android.util.", "android.support.v4.util.");

    /** A leak's path passes these in a different way each time, though they seldom hold much. */
    private static final List<String> SMALL_COLLECTIONS = List.of(
            "java.lang.ThreadLocal$",
            "kotlinx.collections.",
            "androidx.arch.core.internal.",
            "android.arch.core.internal.");

    /** What {@code java.util} has that runs or calls what it holds, which is then the cause of a leak. */
    private static final List<String> CALLERS = List.of(
            "java.util.Timer",
            "java.util.Observable",
            "java.util.concurrent.FutureTask",
            "java.util.concurrent.Executors",
            "java.util.concurrent.CompletableFuture");

    private static final List<String> COLLECTION_WORDS = List.of("Array", "Map", "Set", "Cache");

    /** These hold bulk on their owner's behalf. */
    private static final List<String> BUFFERS = List.of(
            "java.lang.String",
            "java.lang.AbstractStringBuilder",
            "java.io.ByteArrayOutputStream",
            "java.nio.",
            "android.graphics.Bitmap",
            "com.google.common.cache.");

    private Containers() {}

    /** Whether a leak's path only passes through such an object, so that the fault is with whoever holds it. */
    public static boolean passesLeaksOn(String className) {
        return isArrayOrCollection(className)
                || startsWithAny(className, SMALL_COLLECTIONS)
                || (className.startsWith(JAVA_UTIL) && !startsWithAny(className, CALLERS) && !isExecutor(className))
                || isAndroidCollection(className);
    }

    /** Whether the memory in such an object is its owner's doing, so that the owner is named for it. */
    public static boolean holdsBulk(String className) {
        return isArrayOrCollection(className)
                || className.startsWith(JAVA_UTIL)
                || startsWithAny(className, ANDROID_UTIL)
                || startsWithAny(className, BUFFERS)
                || isLruCache(className);
    }

    /** Android's, AndroidX's, Glide's, and their copies. */
    public static boolean isLruCache(String className) {
        return className.endsWith(".LruCache");
    }

    private static boolean isArrayOrCollection(String className) {
        return className.endsWith("[]") || startsWithAny(className, COLLECTION_PACKAGES);
    }

    private static boolean isExecutor(String className) {
        return className.startsWith("java.util.concurrent.")
                && className.endsWith("Executor")
                && className.indexOf('$') < 0;
    }

    // android.util.SparseArray, android.support.v4.util.LruCache$Entry
    private static boolean isAndroidCollection(String className) {
        String outer = className.split("\\$", 2)[0];
        String name = CodeNames.simpleName(outer);
        return ANDROID_UTIL.contains(outer.substring(0, outer.length() - name.length()))
                && COLLECTION_WORDS.stream().anyMatch(name::contains);
    }

    private static boolean startsWithAny(String className, List<String> prefixes) {
        return prefixes.stream().anyMatch(className::startsWith);
    }
}
