package dev.headroom.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DumpAnalysis;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Simulated dumps of {@code am dumpheap -b}. */
class BitmapCopiesTest {
    @TempDir
    Path folder;

    @Test
    void showDuplicatesAndTakeNoMemory() throws IOException {
        DumpAnalysis plain = analyze(false);
        DumpAnalysis copied = analyze(true);

        assertThat(plain.bitmaps().duplicates()).isNull();
        assertThat(plain.notes()).isEmpty();
        assertThat(copied.bitmaps().duplicates()).isEqualTo(1);
        assertThat(copied.bitmaps().duplicateBytes()).isEqualTo(4L * 100 * 100);
        assertThat(copied.bitmaps().bytes()).isEqualTo(plain.bitmaps().bytes());
        // Only the few bytes that list the copies remain.
        assertThat(copied.heapBytes() - plain.heapBytes()).isLessThan(100);
        assertThat(copied.reachableBytes() - plain.reachableBytes()).isLessThan(100);
        assertThat(copied.notes()).singleElement().asString().contains("am dumpheap -b");
    }

    private DumpAnalysis analyze(boolean withCopies) throws IOException {
        return TestAnalyses.analyze(CopiedBitmaps.write(folder, withCopies));
    }
}
