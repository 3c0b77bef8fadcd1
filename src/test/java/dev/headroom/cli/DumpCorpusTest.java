package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real dumps, from the folder that {@code headroom.test.corpus} names, with the leaks that Shark 2.14 finds. */
class DumpCorpusTest {
    @TestFactory
    Stream<DynamicTest> givesTheExpectedLeaks() throws IOException {
        Path folder = Corpus.folder().resolve("heap-dumps");
        return Files.readAllLines(folder.resolve("expected.jsonl")).stream()
                .map(JsonMapper.shared()::readTree)
                .map(row -> DynamicTest.dynamicTest(row.get("file").asString(), () -> {
                    DumpAnalysis analysis =
                            TestAnalyses.analyze(folder.resolve(row.get("file").asString()));

                    assertThat(analysis.objects()).isEqualTo(row.get("objects").asInt());
                    assertThat(analysis.notes()).isEmpty();
                    assertThat(analysis.leaks().stream().map(DumpCorpusTest::essence))
                            .containsExactlyInAnyOrderElementsOf(row.get("leaks")
                                    .valueStream()
                                    .map(JsonNode::toString)
                                    .toList());
                }));
    }

    private static String essence(TracedLeak leak) {
        return JsonMapper.shared()
                .createObjectNode()
                .put("leakCanarySignature", leak.leakCanarySignature())
                .put("leakingClass", leak.leakingClass())
                .put("count", leak.count())
                .put("retainedBytes", leak.retainedBytes())
                .toString();
    }
}
