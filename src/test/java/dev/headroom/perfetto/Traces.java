package dev.headroom.perfetto;

import dev.headroom.heap.AndroidBuild;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Puts simulated packets together, and packs them. A trace is its packets, one after another. */
public final class Traces {
    private Traces() {}

    public static byte[] of(List<byte[]> packets) {
        return of(packets.toArray(byte[][]::new));
    }

    public static byte[] of(byte[]... packets) {
        var trace = new ByteArrayOutputStream();
        for (byte[] packet : packets) {
            trace.writeBytes(packet);
        }
        return trace.toByteArray();
    }

    /** One process's dump of so many objects, in small packets. */
    public static List<byte[]> strings(int pid, int second, int objects) {
        var graph = new GraphWriter(GraphWriter.Form.ANDROID_13, pid, second * 1_000_000_000L, 20);
        graph.type("java.lang.String", null, 0);
        for (int id = 1; id <= objects; id++) {
            graph.object(id, "java.lang.String", 24);
        }
        return graph.packets();
    }

    static byte[] framed(Proto packet) {
        return new Proto().message(1, packet).toBytes();
    }

    static byte[] process(int pid, String name) {
        var process = new Proto().number(1, pid).text(3, name).text(3, "--an-argument");
        return framed(new Proto().message(2, new Proto().message(1, process)));
    }

    static byte[] device(AndroidBuild build) {
        String fingerprint = build.manufacturer() + "/product/device:15/" + build.id() + "/1:user/release-keys";
        return framed(new Proto().message(45, new Proto().text(2, fingerprint).number(5, build.apiLevel())));
    }

    /** One packet that wraps these. */
    public static byte[] compressed(byte[] packets, boolean zstd) {
        var packed = new ByteArrayOutputStream();
        try (OutputStream out = zstd ? new ZstdOutputStream(packed) : new DeflaterOutputStream(packed)) {
            out.write(packets);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return framed(new Proto().bytes(zstd ? 133 : 50, packed.toByteArray()));
    }

    /** The method is {@link ZipEntry#STORED} or {@link ZipEntry#DEFLATED}. */
    public static byte[] zip(int method, byte[]... files) throws IOException {
        var archive = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(archive)) {
            for (int i = 0; i < files.length; i++) {
                var entry = new ZipEntry("folder/" + i);
                var checksum = new CRC32();
                checksum.update(files[i]);
                entry.setMethod(method);
                entry.setSize(files[i].length);
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                zip.write(files[i]);
            }
        }
        return archive.toByteArray();
    }
}
