package dev.headroom.logcat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.art.GcLines;
import dev.headroom.art.OomMessages;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real output with model-labelled values, from the folder that {@code headroom.test.corpus} names. */
class CorpusTest {
    private Path corpus;

    @BeforeEach
    void findCorpus() {
        String folder = System.getProperty("headroom.test.corpus", "");
        assumeTrue(!folder.isEmpty(), "headroom.test.corpus is not set");
        corpus = Path.of(folder);
    }

    @TestFactory
    Stream<DynamicTest> gcLines() throws IOException {
        return cases("gc-lines.jsonl", "line", row -> {
            Optional<GcEvent> parsed = GcLines.parse(row.get("line").asString(), 0);
            JsonNode expect = row.get("expect");
            assertThat(parsed.isEmpty()).isEqualTo(expect.isNull());
            parsed.ifPresent(gc -> {
                assertThat(gc.cause()).isEqualTo(expect.get("cause").asString());
                assertThat(gc.freedBytes()).isEqualTo(number(expect, "freedBytes"));
                assertThat(gc.usedAfterBytes()).isEqualTo(number(expect, "usedAfterBytes"));
                assertThat(gc.heapSizeBytes()).isEqualTo(number(expect, "heapSizeBytes"));
                assertThat(gc.pauseMicros()).isEqualTo(number(expect, "pauseMicros"));
                assertThat(gc.totalMicros()).isEqualTo(number(expect, "totalMicros"));
            });
        });
    }

    @TestFactory
    Stream<DynamicTest> oomMessages() throws IOException {
        return cases("oom-messages.jsonl", "message", row -> {
            Oom oom = OomMessages.parse(0, row.get("message").asString(), null, true, null);
            JsonNode expect = row.get("expect");
            assertThat(oom.kind()).hasToString(expect.get("kind").asString());
            assertThat(oom.requestedBytes()).isEqualTo(number(expect, "requestedBytes"));
            assertThat(oom.growthLimitBytes()).isEqualTo(number(expect, "growthLimitBytes"));
        });
    }

    @TestFactory
    Stream<DynamicTest> leakTraces() throws IOException {
        return cases("leak-traces/expected.jsonl", "file", row -> {
            String text = Files.readString(
                    corpus.resolve("leak-traces").resolve(row.get("file").asString()));
            // Without the printed signatures, the same ones must be recomputed.
            for (String form : List.of(text, text.replaceAll("Signature: \\w+", "Signature:"))) {
                List<LeakTrace> traces = LeakCanaryText.parse(form);
                assertThat(traces).hasSize(row.get("leaks").size());
                for (int i = 0; i < traces.size(); i++) {
                    LeakTrace trace = traces.get(i);
                    JsonNode expect = row.get("leaks").get(i);
                    assertThat(trace.leakingClass())
                            .isEqualTo(expect.get("leakingClass").asString());
                    assertThat(trace.leakCanarySignature())
                            .isEqualTo(expect.get("leakCanarySignature").asString());
                    assertThat(trace.library()).isEqualTo(expect.get("library").asBoolean());
                    assertThat(trace.retainedBytes()).isEqualTo(number(expect, "retainedBytes"));
                    assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace);
                }
            }
        });
    }

    @Test
    void aLogOfAllTheseGivesTheSame() throws IOException {
        List<String> lines = Files.readAllLines(corpus.resolve("gc-lines.jsonl")).stream()
                .map(row -> JsonMapper.shared().readTree(row).get("line").asString())
                .toList();
        assertThat(asLog(String.join("\n", lines)).gcs)
                .map(gc -> gc.movedTo(0))
                .isEqualTo(lines.stream()
                        .flatMap(line -> GcLines.parse(line, 0).stream())
                        .toList());
        try (var files = Files.newDirectoryStream(corpus.resolve("leak-traces"), "*.txt")) {
            for (Path file : files) {
                String text = Files.readString(file);
                assertThat(asLog(text).analyses.get(0).traces())
                        .as(file.toString())
                        .extracting(LeakTrace::leakCanarySignature)
                        .isEqualTo(LeakCanaryText.parse(text).stream()
                                .map(LeakTrace::leakCanarySignature)
                                .toList());
            }
        }
    }

    private static Heard asLog(String text) throws IOException {
        var heard = new Heard();
        LogcatReader.read(
                new ByteArrayInputStream(text.getBytes(UTF_8)),
                LogTimes.defaults(Instant.parse("2027-01-01T00:00:00Z")),
                heard);
        return heard;
    }

    private interface Check {
        void accept(JsonNode row) throws IOException;
    }

    private Stream<DynamicTest> cases(String file, String name, Check check) throws IOException {
        return Files.readAllLines(corpus.resolve(file)).stream()
                .map(JsonMapper.shared()::readTree)
                .map(row -> DynamicTest.dynamicTest(row.get(name).toString(), () -> check.accept(row)));
    }

    private static Long number(JsonNode node, String field) {
        return node.get(field).isNull() ? null : node.get(field).asLong();
    }
}
