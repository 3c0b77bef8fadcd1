package dev.headroom.sdk;

import static java.util.Objects.requireNonNull;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/** Records each collection of a desktop JVM, on the JVM's notification thread. Durations are whole milliseconds. */
@BeyondApi21
final class GcNotifications implements NotificationListener {
    private final Session session;
    private final Journal journal;
    private final List<NotificationEmitter> collectors = new ArrayList<>();
    private final List<String> heapPools = new ArrayList<>();
    private final Line event = new Line(256);
    private long cyclePauseMicros;

    GcNotifications(Session session, Journal journal) {
        this.session = session;
        this.journal = journal;
    }

    void listen() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) {
                heapPools.add(pool.getName());
            }
        }
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            if (bean instanceof NotificationEmitter) {
                NotificationEmitter collector = (NotificationEmitter) bean;
                collector.addNotificationListener(this, null, null);
                collectors.add(collector);
            }
        }
    }

    void stop() {
        for (NotificationEmitter collector : collectors) {
            try {
                collector.removeNotificationListener(this);
            } catch (ListenerNotFoundException ignored) {
                // Already stopped.
            }
        }
    }

    @Override
    public synchronized void handleNotification(Notification notification, @Nullable Object handback) {
        try {
            if (session.isSampled()
                    && notification
                            .getType()
                            .equals(GarbageCollectionNotificationInfo.GARBAGE_COLLECTION_NOTIFICATION)) {
                record(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData()));
            }
        } catch (Throwable e) {
            Log.failed(e);
        }
    }

    /** ZGC and Shenandoah announce each pause of a concurrent cycle, and then the cycle. That is one collection. */
    private void record(GarbageCollectionNotificationInfo collection) throws IOException {
        GcInfo info = collection.getGcInfo();
        long totalMicros = info.getDuration() * 1_000;
        if (collection.getGcAction().equals("end of GC pause")) {
            cyclePauseMicros += totalMicros;
            return;
        }
        long pauseMicros = collection.getGcAction().equals("end of GC cycle") ? cyclePauseMicros : totalMicros;
        cyclePauseMicros = 0;
        Map<String, MemoryUsage> before = info.getMemoryUsageBeforeGc();
        Map<String, MemoryUsage> after = info.getMemoryUsageAfterGc();
        long usedBefore = 0;
        long usedAfter = 0;
        long heapSize = 0;
        for (String pool : heapPools) {
            MemoryUsage usage = requireNonNull(after.get(pool));
            usedBefore += requireNonNull(before.get(pool)).getUsed();
            usedAfter += usage.getUsed();
            heapSize += usage.getCommitted();
        }
        journal.append(event.begin(Line.GC)
                .number("at", session.now())
                .name("cause", collection.getGcCause())
                .number("pauseMicros", pauseMicros)
                .number("totalMicros", Math.max(totalMicros, pauseMicros))
                .number("freedBytes", usedBefore - usedAfter)
                .number("usedAfterBytes", usedAfter)
                .number("heapSizeBytes", heapSize)
                .end());
    }
}
