package dev.headroom.hprof;

import static dev.headroom.hprof.AndroidDump.OBJECT;

import dev.headroom.cli.TestAnalyses;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import shark.GcRoot;

/** Writes a simulated dump of {@code am dumpheap -b}, or the same heap without its copies of the bitmaps. */
final class CopiedBitmaps {
    private static final int COPY_BYTES = 20_000;

    private CopiedBitmaps() {}

    /** Two bitmaps are alike, one has other pixels, and the last could not be compressed. */
    static Path write(Path folder, boolean withCopies) {
        return TestAnalyses.write(folder, 35, dump -> {
            String dataType = "android.graphics.Bitmap$DumpData";
            dump.type(dataType, OBJECT, "natives", "buffers");
            long data = withCopies ? dump.newId() : 0;
            dump.root(new GcRoot.StickyClass(dump.declare(
                    "android.graphics.Bitmap",
                    OBJECT,
                    Map.of("dumpData", data),
                    "int mWidth",
                    "int mHeight",
                    "long mNativePtr")));
            long[] bitmaps = new long[4];
            Arrays.setAll(bitmaps, i -> dump.bitmap(100, 100, 0));
            dump.statics("com.example.App", Map.of("pictures", dump.array(bitmaps)));
            if (withCopies) {
                long natives = dump.longs(bitmaps[2], bitmaps[1], bitmaps[0], 0);
                long buffers = dump.array(copy(dump, 7), copy(dump, 8), copy(dump, 7), 0);
                dump.objectAt(data, dataType, "natives", natives, "buffers", buffers);
            }
        });
    }

    private static long copy(AndroidDump dump, int content) {
        byte[] compressed = new byte[COPY_BYTES];
        Arrays.fill(compressed, (byte) content);
        return dump.bytes(compressed);
    }
}
