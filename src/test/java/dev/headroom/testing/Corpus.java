package dev.headroom.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;

/** Real logs, traces and dumps with their expected values, which the project does not ship. */
public final class Corpus {
    private static final String PROPERTY = "headroom.test.corpus";

    private Corpus() {}

    /** Where none is named, the test that asks is skipped. */
    public static Path folder() {
        String folder = System.getProperty(PROPERTY, "");
        assumeFalse(folder.isEmpty(), PROPERTY + " is not set");
        return Path.of(folder);
    }
}
