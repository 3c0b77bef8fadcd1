package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The only values that a stripped dump keeps: those which the server's analysis, and Shark within it, read. */
final class Allowlist {
    /** Android, AndroidX and Glide each have one, and the server takes any class of this name for a cache. */
    private static final String ANY_CACHE = ".LruCache";

    private static final Set<String> FIELDS = new HashSet<>(asList(
            // Whether an object leaks.
            "android.app.Activity#mDestroyed",
            "android.os.MessageQueue#mQuitting",
            "android.os.MessageQueue#mQuiting",
            "android.view.View#mWindowAttachCount",
            "android.view.Window#mDestroyed",
            "androidx.compose.runtime.CompositionImpl#disposed",
            "leakcanary.KeyedWeakReference#heapDumpUptimeMillis",
            "leakcanary.KeyedWeakReference#retainedUptimeMillis",
            "leakcanary.KeyedWeakReference#watchUptimeMillis",
            "mortar.MortarScope#dead",
            // What a trace shows.
            "android.os.Build$VERSION#SDK_INT",
            "android.os.Message#what",
            "android.os.Message#when",
            "java.lang.String#count",
            "java.lang.String#offset",
            "java.util.ArrayList#size",
            // Sizes.
            "android.graphics.Bitmap#mHeight",
            "android.graphics.Bitmap#mRecycled",
            "android.graphics.Bitmap#mWidth",
            "libcore.util.NativeAllocationRegistry#size",
            ANY_CACHE + "#maxSize",
            ANY_CACHE + "#size"));

    /** The threads whose local variables hold nothing, and the states of a Lifecycle and of Compose's Recomposer. */
    private static final List<String> WORDS = asList(
            "main",
            "FinalizerWatchdogDaemon",
            "LeakCanary-Heap-Dump",
            "DESTROYED",
            "INITIALIZED",
            "CREATED",
            "STARTED",
            "RESUMED",
            "ShutDown",
            "ShuttingDown",
            "Inactive",
            "InactivePendingWork",
            "Idle",
            "PendingWork");

    private final Set<String> names = new HashSet<>();
    private final List<byte[]> narrowWords = new ArrayList<>();
    private final List<byte[]> wideWords = new ArrayList<>();

    /** Some leaks are known only of one maker's devices, or of one build of Android, so their names are kept too. */
    Allowlist(List<String> deviceNames) {
        for (String field : FIELDS) {
            Collections.addAll(names, field.split("#", -1));
        }
        List<String> words = new ArrayList<>(WORDS);
        words.addAll(deviceNames);
        for (String word : words) {
            narrowWords.add(word.getBytes(UTF_8));
            wideWords.add(word.getBytes(UTF_16BE));
        }
    }

    /** A dump's name of a class or a field as this list spells it, or null if the list does not have it. */
    @Nullable
    String spell(String dumpedName) {
        String name = dumpedName.replace('/', '.');
        return names.contains(name) ? name : name.endsWith(ANY_CACHE) ? ANY_CACHE : null;
    }

    /** Both names come from {@link #spell}. */
    boolean keepsField(@Nullable String owner, @Nullable String field) {
        return owner != null && FIELDS.contains(owner + "#" + field);
    }

    /**
     * Whether the array that comes next is exactly one of the words. Going by content, and not by who holds the array,
     * means that nothing else can pass: not a thread that was named after a user, nor the rest of a shared array.
     */
    boolean keepsText(Sieve array, long bytes, boolean wide) throws IOException {
        List<byte[]> words = wide ? wideWords : narrowWords;
        for (int i = 0; i < words.size(); i++) {
            if (words.get(i).length == bytes && array.goesOnWith(words.get(i))) {
                return true;
            }
        }
        return false;
    }
}
