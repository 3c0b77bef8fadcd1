package dev.headroom.demo;

import java.util.List;
import java.util.Locale;

/** Made-up text in the forms that Android and LeakCanary print. */
public final class SimulatedTexts {
    /** A made-up leak: each step is a class, then the reference that leads on from it. */
    public enum Bug {
        /** Comes with the regressed release. */
        FEED_LISTENER(
                "com.example.shop.feed.FeedActivity",
                "com.example.shop.price.PriceTicker",
                "listeners",
                "java.util.ArrayList",
                "[0]",
                "com.example.shop.feed.FeedActivity$2",
                "this$0"),
        CART_SINGLETON(
                "com.example.shop.cart.CartActivity",
                "com.example.shop.cart.CartBadge",
                "instance",
                "com.example.shop.cart.CartBadge",
                "context"),
        SEARCH_HANDLER(
                "com.example.shop.search.SearchActivity",
                "android.os.Looper",
                "sMainLooper",
                "android.os.Looper",
                "mQueue",
                "android.os.MessageQueue",
                "mMessages",
                "android.os.Message",
                "callback",
                "com.example.shop.search.SearchActivity$1",
                "this$0");

        private final String leakingClass;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> path;

        Bug(String leakingClass, String... path) {
            this.leakingClass = leakingClass;
            this.path = List.of(path);
        }

        public String trace(long retainedBytes) {
            var text = new StringBuilder(
                    retainedBytes + " bytes retained by leaking objects\n┬───\n│ GC Root: System class\n│\n");
            for (int i = 0; i < path.size(); i += 2) {
                String className = path.get(i);
                String reference = path.get(i + 1);
                String owner = (i == 0 ? "static " : "")
                        + className.substring(className.lastIndexOf('.') + 1)
                        + (reference.startsWith("[") ? "" : ".");
                text.append("├─ %s %s\n│    Leaking: %s\n│    ↓ %s%s\n"
                        .formatted(
                                className,
                                i == 0 ? "class" : "instance",
                                i == 0 ? "NO (a class is never leaking)" : "UNKNOWN",
                                owner,
                                reference));
                if (!className.equals("android.os.Looper")) {
                    text.append("│      ")
                            .append(" ".repeat(owner.length()))
                            .append("~".repeat(reference.length()))
                            .append('\n');
                }
            }
            return text + "╰→ " + leakingClass + " instance\n     Leaking: YES (Activity#mDestroyed is true)\n";
        }
    }

    static final String CLEAN_ANALYSIS =
            "HEAP ANALYSIS RESULT\n====================================\n0 APPLICATION LEAKS\n====================================\n0 LIBRARY LEAKS\n";
    static final String THREAD_FAILURE = "pthread_create (1040KB stack) failed: Try again";

    private SimulatedTexts() {}

    static String allocationFailure(long requested, long free, long limit) {
        return "Failed to allocate a %s byte allocation with %s free bytes and %sKB until OOM, target footprint %s, growth limit %s"
                .formatted(requested, free, free >> 10, limit, limit);
    }

    static String stack(String message, String... frames) {
        return "java.lang.OutOfMemoryError: " + message + "\n\tat " + String.join("\n\tat ", frames) + "\n";
    }

    public static String gcLine(String cause, long freed, long used, long size, long pauseMicros, long totalMicros) {
        return String.format(
                Locale.ROOT,
                "I/om.example.shop: %s concurrent copying GC freed %d(%dKB) AllocSpace objects, 0(0B) LOS objects, %d%% free, %dMB/%dMB, paused %dus total %.3fms",
                cause,
                freed / 64,
                freed >> 10,
                100 - 100 * used / size,
                used >> 20,
                size >> 20,
                pauseMicros,
                totalMicros / 1000.0);
    }
}
