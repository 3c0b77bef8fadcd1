package dev.headroom.cli;

import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DumpAnalysis;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** An earlier analysis to compare with. A CI job can keep its JSON, which is small and private, in place of a dump. */
final class Baseline {
    private Baseline() {}

    /** No format of dumps starts with a brace. */
    static boolean isSavedAnalysis(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(1), new byte[] {'{'});
        }
    }

    static DumpAnalysis read(Path file) {
        try {
            DumpAnalysis saved = JsonMapper.shared().readValue(file, DumpAnalysis.class);
            if (saved.retainers() != null && saved.notes() != null) {
                return saved;
            }
        } catch (JacksonException otherJson) {
            // Its message would speak of this program's classes.
        }
        throw new BadDumpException("It is JSON, but not what analyze --json prints");
    }
}
