package dev.headroom.benchmark;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import leakcanary.KeyedWeakReference;

/**
 * A program that fills its heap with small objects, collections and strings, leaks a few screens, and has the JVM dump
 * it. Arguments: the file, the number of orders, and whether every object holds a leaked screen, as it would a Context.
 */
public final class DumpedProgram {
    private static final int SCREENS = 20;

    record Screen(ByteBuffer pixels) {}

    record Customer(String name, Set<String> tags, List<Order> orders, Screen context) {}

    record Line(String product, Long price, Screen context) {}

    record Order(Customer customer, List<Line> lines, Map<String, Object> details, Screen context) {}

    static final Map<String, Customer> CUSTOMERS = new ConcurrentHashMap<>();
    static final Map<Long, Order> ORDERS = new TreeMap<>();
    static final List<KeyedWeakReference> WATCHED = new ArrayList<>();

    private DumpedProgram() {}

    public static void main(String[] args) throws IOException {
        fill(Integer.parseInt(args[1]), Boolean.parseBoolean(args[2]));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
    }

    @SuppressWarnings("JdkObsolete") // Apps do use LinkedList, and its chains make a deep heap.
    private static void fill(int orders, boolean allHoldScreens) {
        var random = new SplittableRandom(1);
        List<Screen> screens = new ArrayList<>();
        for (int i = 0; i < SCREENS; i++) {
            screens.add(watchedScreen());
        }
        for (long number = 0; number < orders; number++) {
            Screen context = allHoldScreens ? screens.get(random.nextInt(SCREENS)) : null;
            Customer customer = CUSTOMERS.computeIfAbsent(
                    "customer-" + random.nextInt(orders / 5),
                    name -> new Customer(name, new HashSet<>(), new LinkedList<>(), context));
            customer.tags().add("tag-" + random.nextInt(100));
            var order = new Order(customer, new ArrayList<>(), new HashMap<>(), context);
            for (int lines = random.nextInt(1, 5); lines > 0; lines--) {
                order.lines().add(new Line("product-" + random.nextInt(), random.nextLong(100_000), context));
            }
            order.details().put("note", "x".repeat(random.nextInt(10, 80)));
            // Deep in the heap, so that a search from the roots comes to these leaks last.
            order.details().put("receipt", number % (orders / 3) == 0 ? List.of(watchedScreen()) : number);
            customer.orders().add(order);
            ORDERS.put(random.nextLong(), order);
        }
    }

    private static Screen watchedScreen() {
        var screen = new Screen(ByteBuffer.allocate(50_000));
        WATCHED.add(new KeyedWeakReference(screen, "screen-" + WATCHED.size()));
        return screen;
    }
}
