package dev.headroom.cli;

import dev.headroom.heap.BadDumpException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.io.IOUtils;

/**
 * A dump, mapped into memory. One that is packed is unpacked into a temporary file first.
 *
 * @param notes what else was packed with it
 */
public record DumpFile(ByteBuffer bytes, List<String> notes) {
    /** The most that one mapping can hold: a byte short of 2 GiB. */
    public static final int MAX_BYTES = Integer.MAX_VALUE;

    private static final int CHUNK_BYTES = 1 << 16;

    public static DumpFile open(Path file, int maxBytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() > maxBytes) {
                throw BadDumpException.tooLarge(maxBytes);
            }
            ByteBuffer bytes = channel.map(MapMode.READ_ONLY, 0, channel.size());
            if (!PackedDump.isPacked(DumpFormat.head(bytes))) {
                return new DumpFile(bytes, List.of());
            }
            var unpacked = PackedDump.read(Channels.newInputStream(channel), maxBytes, DumpFile::mapCopy);
            String others = "The zip archive holds " + unpacked.dumps() + " dumps or traces. This is the largest.";
            return new DumpFile(unpacked.result(), unpacked.dumps() == 1 ? List.of() : List.of(others));
        } catch (PackedDump.PastLimit e) {
            throw BadDumpException.tooLarge(maxBytes);
        }
    }

    DumpFormat format() {
        return DumpFormat.of(DumpFormat.head(bytes));
    }

    private static ByteBuffer mapCopy(InputStream dump) throws IOException {
        // Refuses what is no dump before it can fill the disk.
        DumpFormat.of(PackedDump.head(dump));
        // DELETE_ON_CLOSE unlinks the file as it opens, so not even kill -9 leaves a copy. The mapping outlives it.
        try (FileChannel copy = FileChannel.open(
                Files.createTempFile("headroom-", ".dump"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            return copy.map(MapMode.READ_ONLY, 0, IOUtils.copy(dump, Channels.newOutputStream(copy), CHUNK_BYTES));
        }
    }
}
