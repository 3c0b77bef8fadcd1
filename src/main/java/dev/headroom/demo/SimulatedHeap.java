package dev.headroom.demo;

import static dev.headroom.telemetry.DeviceClass.MIB;

import dev.headroom.demo.SimulatedTexts.Bug;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a made-up session keeps on its heap, in bytes, and the graph that its phone would take of that. */
final class SimulatedHeap {
    private static final String SHOP = "com.example.shop.";

    /** Mostly an image cache, which is large in every heap and harms none. */
    private final double usual;

    private final @Nullable Bug bug;

    /** What the bug has kept, or without one the slow growth of a log. */
    double leaked;

    double chatMessages;
    double prefetched;

    SimulatedHeap(double usual, @Nullable Bug bug) {
        this.usual = usual;
        this.bug = bug;
    }

    double total() {
        return usual + leaked + chatMessages + prefetched;
    }

    /** Only the leaks through static fields are drawn. */
    boolean hasGraph() {
        return bug != Bug.SEARCH_HANDLER;
    }

    /** The last minute may have asked for more than there was, so all is scaled to fit the limit. */
    byte[] graph(SimulatedDevice device) {
        double fit = Math.min(1, 0.99 * device.growthLimit() / total());
        var graph = new PerfettoWriter();
        List.of("feed.Feed", "cart.Cart")
                .forEach(screen -> graph.declare(SHOP + screen + "Activity", "android.app.Activity"));
        runActivity(graph);
        hold(graph, "image.ImageLoader", "cache", "image.CachedImage", fit * usual * 0.7);
        hold(graph, "catalog.Catalog", "products", "catalog.Product", fit * usual * 0.3);
        hold(graph, "chat.ChatStore", "messages", "chat.ChatMessage", fit * chatMessages);
        hold(graph, "feed.Prefetcher", "pages", "feed.FeedPage", fit * prefetched);
        if (bug == null) {
            hold(graph, "analytics.EventLog", "events", "analytics.Event", fit * leaked);
        } else {
            leak(graph, bug, fit * leaked);
        }
        return graph.trace(device.apiLevel());
    }

    /** Android lists the Activities that it runs, and any other has leaked. */
    private static void runActivity(PerfettoWriter graph) {
        int shown = activity(graph, "feed.Feed", MIB);
        int record = graph.object("android.app.ActivityThread$ActivityClientRecord", Map.of("activity", shown));
        int thread = graph.object("android.app.ActivityThread", Map.of("mActivities", graph.list(List.of(record))));
        graph.statics("android.app.ActivityThread", Map.of("sCurrentActivityThread", thread));
    }

    /** By the paths of the bugs' traces, so that a graph's leak joins the group of LeakCanary's reports. */
    private static void leak(PerfettoWriter graph, Bug bug, double bytes) {
        switch (bug) {
            case FEED_LISTENER -> {
                List<Integer> listeners = pieces(
                        bytes,
                        7 * MIB,
                        size -> graph.object(
                                SHOP + "feed.FeedActivity$2", Map.of("this$0", activity(graph, "feed.Feed", size))));
                graph.statics(SHOP + "price.PriceTicker", Map.of("listeners", graph.list(listeners)));
            }
            case CART_SINGLETON -> {
                int badge =
                        graph.object(SHOP + "cart.CartBadge", Map.of("context", activity(graph, "cart.Cart", bytes)));
                graph.statics(SHOP + "cart.CartBadge", Map.of("instance", badge));
            }
            case SEARCH_HANDLER -> throw new IllegalArgumentException("No graph shows " + bug);
        }
    }

    private static int activity(PerfettoWriter graph, String screen, double bytes) {
        return graph.object(SHOP + screen + "Activity", Map.of("items", listOf(graph, screen + "Item", bytes)));
    }

    private static void hold(PerfettoWriter graph, String owner, String field, String itemClass, double bytes) {
        graph.statics(SHOP + owner, Map.of(field, listOf(graph, itemClass, bytes)));
    }

    private static int listOf(PerfettoWriter graph, String itemClass, double bytes) {
        return graph.list(pieces(bytes, MIB / 2, size -> graph.bulky(SHOP + itemClass, size)));
    }

    /** Equal objects of at most a size, which together have so many bytes. */
    private static List<Integer> pieces(double bytes, long largest, DoubleFunction<Integer> ofSize) {
        int count = (int) Math.ceil(bytes / largest);
        return IntStream.range(0, count)
                .mapToObj(piece -> ofSize.apply(bytes / count))
                .toList();
    }
}
