package dev.headroom.hprof;

import java.util.List;

/** Tells collections and buffers, whose insides say nothing about an app, from the objects that own them. */
final class Containers {
    private static final List<String> PREFIXES = List.of(
            "java.util.",
            "java.lang.String",
            "java.lang.AbstractStringBuilder",
            "java.io.ByteArrayOutputStream",
            "java.nio.",
            "android.graphics.Bitmap",
            "android.util.",
            "androidx.collection.",
            "android.support.v4.util.",
            "kotlin.collections.",
            "com.google.common.collect.",
            "com.google.common.cache.");

    private Containers() {}

    static boolean isContainer(String className) {
        return className.endsWith("[]")
                || isLruCache(className)
                || PREFIXES.stream().anyMatch(className::startsWith);
    }

    /** Android's, AndroidX's, Glide's, and their copies. */
    static boolean isLruCache(String className) {
        return className.endsWith(".LruCache");
    }
}
