package dev.headroom.ingest.logcat;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.headroom.http.Text;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.jr.ob.JSON;

/** A log's events in a temporary file, from their reading until they are stored. A large log has millions. */
final class LogcatSpool implements Closeable {
    private static final int GC = 0;
    private static final int OOM = 1;
    private static final int LEAKS = 2;
    private static final int EXIT = 3;
    private static final int BUFFER_BYTES = 64 << 10;

    /** For the rare events. It makes each of their texts fit to store. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new SimpleModule().addSerializer(String.class, new ValueSerializer<>() {
                @Override
                public void serialize(String text, JsonGenerator json, SerializationContext context) {
                    json.writeString(Text.clipped(text, Integer.MAX_VALUE));
                }
            }))
            .build();

    private final MessageDigest digest = DigestUtils.getSha256Digest();
    private final FileChannel file;
    private final CodedOutputStream out;
    /** Times are written as distances from this, so the digest does not depend on a guessed date. */
    private @Nullable Long firstAt;

    LogcatSpool() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("headroom-logcat", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = CodedOutputStream.newInstance(
                new DigestOutputStream(Channels.newOutputStream(file), digest), BUFFER_BYTES);
    }

    void add(int process, GcEvent gc) {
        try {
            writeHead(process, GC, gc.at());
            out.writeStringNoTag(gc.cause());
            out.writeUInt64NoTag(gc.pauseMicros());
            writeAmount(gc.totalMicros());
            writeAmount(gc.freedBytes());
            writeAmount(gc.usedAfterBytes());
            writeAmount(gc.heapSizeBytes());
            writeAmount(gc.freedLargeObjectBytes());
            writeAmount(gc.externalBytes());
            writeAmount(gc.externalLimitBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void add(int process, Oom oom) {
        addJson(process, OOM, oom.at(), oom.movedTo(0));
    }

    void add(int process, LeakAnalysis analysis) {
        addJson(process, LEAKS, analysis.at(), analysis.movedTo(0));
    }

    void add(int process, Exit exit) {
        addJson(process, EXIT, exit.at(), exit.movedTo(0));
    }

    /** Ends the writing, and returns a digest of the events. */
    String finish() throws IOException {
        out.flush();
        return HexFormat.of().formatHex(digest.digest());
    }

    /**
     * Reads the events back in parts of about so many spooled bytes, each by process.
     *
     * @param shift by process, what to add to its times
     */
    void replay(int partBytes, IntToLongFunction shift, Consumer<Map<Integer, Events>> action) throws IOException {
        var in = CodedInputStream.newInstance(Channels.newInputStream(file.position(0)), BUFFER_BYTES);
        while (!in.isAtEnd()) {
            Map<Integer, Events> part = new HashMap<>();
            for (in.resetSizeCounter(); in.getTotalBytesRead() < partBytes && !in.isAtEnd(); ) {
                int process = in.readUInt32();
                readInto(part.computeIfAbsent(process, first -> Events.collector()), shift.applyAsLong(process), in);
            }
            action.accept(part);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void addJson(int process, int kind, long at, Object event) {
        try {
            writeHead(process, kind, at);
            out.writeByteArrayNoTag(JSON.writeValueAsBytes(event));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeHead(int process, int kind, long at) throws IOException {
        if (firstAt == null) {
            firstAt = at;
        }
        out.writeUInt32NoTag(process);
        out.writeUInt32NoTag(kind);
        out.writeSInt64NoTag(at - firstAt);
    }

    private void writeAmount(@Nullable Long amount) throws IOException {
        out.writeSInt64NoTag(requireNonNullElse(amount, -1L));
    }

    private void readInto(Events events, long shift, CodedInputStream in) throws IOException {
        int kind = in.readUInt32();
        long at = requireNonNull(firstAt) + shift + in.readSInt64();
        switch (kind) {
            case OOM ->
                events.ooms().add(JSON.readValue(in.readByteArray(), Oom.class).movedTo(at));
            case EXIT ->
                events.exits()
                        .add(JSON.readValue(in.readByteArray(), Exit.class).movedTo(at));
            case LEAKS ->
                events.leakAnalyses()
                        .add(JSON.readValue(in.readByteArray(), LeakAnalysis.class)
                                .movedTo(at));
            default ->
                events.gcEvents()
                        .add(new GcEvent(
                                at,
                                GcEvent.Source.LOG,
                                in.readString(),
                                in.readUInt64(),
                                readAmount(in),
                                readAmount(in),
                                readAmount(in),
                                readAmount(in),
                                readAmount(in),
                                readAmount(in),
                                readAmount(in)));
        }
    }

    private static @Nullable Long readAmount(CodedInputStream in) throws IOException {
        long amount = in.readSInt64();
        return amount < 0 ? null : amount;
    }
}
