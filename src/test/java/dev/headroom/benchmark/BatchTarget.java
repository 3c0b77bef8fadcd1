package dev.headroom.benchmark;

import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import java.util.List;
import java.util.stream.Collectors;

/** A server that takes Headroom's own JSON. */
abstract class BatchTarget implements Target {
    @Override
    public String path() {
        return "/api/v1/batches";
    }

    @Override
    public String head(Session session) {
        Device device = session.device();
        return ("'app':{'version':'%s'},'device':{'installId':'%s','manufacturer':'%s','model':'%s','apiLevel':%s,'ramBytes':%s},"
                        + "'session':{'id':'\t','startedAt':%s,'growthLimitBytes':%s,'largeHeap':false},'batchId':'\t'")
                .replace('\'', '"')
                .formatted(
                        session.appVersion(),
                        device.installId(),
                        device.manufacturer(),
                        device.model(),
                        device.apiLevel(),
                        device.ramBytes(),
                        session.startedAt(),
                        session.growthLimitBytes());
    }

    @Override
    public String block(Events events) {
        return ("{\t,'heapSnapshots':["
                        + events.heapSnapshots().stream()
                                .map(s -> "{" + fields(s) + "}")
                                .collect(Collectors.joining(","))
                        + "],'gcEvents':["
                        + events.gcEvents().stream()
                                .map(gc -> "{" + fields(gc) + "}")
                                .collect(Collectors.joining(",")) + "]}")
                .replace('\'', '"');
    }

    @Override
    public String phoneBatch(Session session, List<HeapSnapshot> snapshots, boolean inColumns) {
        return PhoneJson.batch(
                session, PhoneJson.SESSION_GAP, PhoneJson.INSTALL_GAP, PhoneJson.BATCH_GAP, snapshots, inColumns);
    }

    static String fields(HeapSnapshot s) {
        return "'at':%s,'usedBytes':%s,'committedBytes':%s,'foreground':%s,'screen':'%s'"
                .formatted(s.at(), s.usedBytes(), s.committedBytes(), s.foreground(), s.screen());
    }

    static String fields(GcEvent gc) {
        return "'at':%s,'cause':'%s','pauseMicros':%s,'totalMicros':%s,'freedBytes':%s,'usedAfterBytes':%s"
                .formatted(
                        gc.at(), gc.cause(), gc.pauseMicros(), gc.totalMicros(), gc.freedBytes(), gc.usedAfterBytes());
    }
}
