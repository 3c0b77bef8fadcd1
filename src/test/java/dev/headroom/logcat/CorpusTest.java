package dev.headroom.logcat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.art.GcLines;
import dev.headroom.art.OomMessages;
import dev.headroom.art.OomStacks;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.ExitReason;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.testing.Corpus;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real output with model-labelled values, from the folder that {@code headroom.test.corpus} names. */
class CorpusTest {
    private Path corpus;

    @BeforeEach
    void findCorpus() {
        corpus = Corpus.folder();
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

    @Test
    void reportedStacks() throws IOException {
        Mapping mapping = Mapping.of(corpus.resolve("reported/mapping.txt"));
        assertThat(mapping.restoreStack(reported("outline.stack")).lines().skip(1))
                .containsExactly(
                        "\tat org.sample.notes.Export.body(Export.kt:58)",
                        "\tat org.sample.notes.Export.write(Export.kt:13)");
        String play = mapping.restoreStack(reported("play-console.stack"));
        assertThat(play).contains("Export.share(Export.kt:77)");
        assertThat(OomStacks.blamedFrames(play))
                .containsExactly("java.util.Arrays.copyOf", "org.sample.notes.Export.share");
        String thread = reported("no-message.stack");
        assertThat(OomMessages.parse(0, null, thread, true, null).kind()).isEqualTo(OomKind.THREAD);
        assertThat(OomStacks.blamedFrames(thread)).endsWith("org.sample.notes.Sync.begin");
    }

    @Test
    void reportedLogs() throws IOException {
        assertThat(asLog(reported("jni-abort.log")).ooms)
                .extracting(Oom::fatal, Oom::kind, Oom::requestedBytes, Oom::growthLimitBytes)
                .containsExactly(tuple(true, OomKind.HEAP_EXHAUSTED, 24L, 192L << 20));
        assertThat(asLog(reported("retry.log")).ooms).extracting(Oom::fatal).containsExactly(false);
        assertThat(asLog(reported("descriptors.log")).ooms)
                .extracting(Oom::kind)
                .containsExactly(OomKind.FILE_DESCRIPTOR);
        assertThat(Instant.ofEpochMilli(
                        asLog(reported("boot-clock.log")).gcs.get(0).at()))
                .isEqualTo("2026-02-20T09:15:10.100Z");
        Heard killed = asLog(reported("lmkd.log"));
        assertThat(killed.processes).extracting(LogProcess::name).containsExactly("org.sample.notes");
        assertThat(killed.exits)
                .extracting(exit -> exit.endingOn(Device.UNKNOWN))
                .containsExactly(new Ending(ExitReason.LOW_MEMORY, ProcessState.FOREGROUND));
    }

    @ParameterizedTest
    @CsvSource({
        "outline-complex.txt, ev.h.b(SourceFile:3), uu0.k.l(SourceFile:43)",
        "zero-line-info.txt, id2.b.g(:18), id2.b.e(:10)"
    })
    void realMappings(String file, String top, String next) throws IOException {
        assertThat(Mapping.of(corpus.resolve("mappings").resolve(file)).restoreStack("at " + top + "\nat " + next))
                .containsSubsequence(
                        "onProjectionView(MapProjectionViewController.kt:160)",
                        "createProjectionMarkerInternal(MapProjectionViewController.kt:133)")
                .doesNotContain("Outline");
    }

    private String reported(String file) throws IOException {
        return Files.readString(corpus.resolve("reported").resolve(file));
    }

    private static Heard asLog(String text) {
        return Heard.from(text, "2027-01-01T00:00:00Z");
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
