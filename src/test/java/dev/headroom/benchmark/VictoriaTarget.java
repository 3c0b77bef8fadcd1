package dev.headroom.benchmark;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import dev.headroom.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** The JSON import, which answers from memory. It gets the numbers only: no session, model, screen or cause. */
final class VictoriaTarget implements Target {
    private final PeerProcess server;

    VictoriaTarget(Path folder) throws IOException {
        int port = Programs.freePort();
        server = new PeerProcess(
                folder,
                port,
                "/health",
                Programs.find("victoria-metrics"),
                "-httpListenAddr=127.0.0.1:" + port,
                "-storageDataPath=" + folder.resolve("data"),
                "-loggerLevel=ERROR");
    }

    @Override
    public String name() {
        return "VictoriaMetrics";
    }

    @Override
    public String url() {
        return server.api.url();
    }

    @Override
    public String path() {
        return "/api/v1/import";
    }

    @Override
    public String head(Session session) {
        return "'version':'%s','class':'%s','api':'%s'"
                .replace('\'', '"')
                .formatted(
                        session.appVersion(),
                        session.deviceClass(),
                        session.device().apiLevel());
    }

    @Override
    public String block(Events events) {
        List<HeapSnapshot> snapshots = events.heapSnapshots();
        List<GcEvent> collections = events.gcEvents();
        return series("used", snapshots, HeapSnapshot::at, HeapSnapshot::usedBytes)
                + series("committed", snapshots, HeapSnapshot::at, HeapSnapshot::committedBytes)
                + series("pause", collections, GcEvent::at, GcEvent::pauseMicros)
                + series("total", collections, GcEvent::at, GcEvent::totalMicros)
                + series("freed", collections, GcEvent::at, GcEvent::freedBytes)
                + series("used_after", collections, GcEvent::at, GcEvent::usedAfterBytes);
    }

    @Override
    public String phoneBatch(Session session, List<HeapSnapshot> snapshots, boolean inColumns) {
        return PhoneJson.series(head(session), snapshots);
    }

    private static <E> String series(String name, List<E> events, Function<E, Long> time, Function<E, Long> value) {
        return "{'metric':{'__name__':'%s',\t},'values':%s,'timestamps':%s}\\n"
                .replace('\'', '"')
                .formatted(
                        name,
                        events.stream().map(value).toList(),
                        events.stream().map(time).toList())
                .replace(" ", "");
    }

    @Override
    public OptionalLong visibleEvents() {
        return OptionalLong.empty();
    }

    @Override
    public void close() {
        server.close();
    }
}
