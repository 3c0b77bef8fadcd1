package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LineTest {
    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                        Arbitraries.chars().all().map(String::valueOf),
                        Arbitraries.of("\"", "\\", "\n", "\0", "}", "{", "😀", "│"))
                .list()
                .ofMaxSize(40)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 300)
    void aParserReadsBackWhatWasWritten(@ForAll("texts") String text, @ForAll @LongRange(min = 0) long number) {
        JsonNode read = SdkFixture.json(
                new Line(2).begin(Line.OOM).text("text", text, 100).number("n", number));

        assertThat(read.get("text").asString()).isEqualTo(text);
        assertThat(read.get("n").asLong()).isEqualTo(number);
    }

    @Property(seed = "1", tries = 300)
    void aFileCutAnywhereGivesItsWholeEvents(@ForAll("texts") String text, @ForAll @IntRange(max = 500) int cut) {
        String head = Line.of(Line.HEAD).beginObject("app").endObject().end().toString();
        String event = Line.of(Line.LEAK).text("text", text, 100).end().toString();
        byte[] file = (head + event.repeat(4)).getBytes(UTF_8);
        int length = Math.min(cut, file.length);
        int whole = Math.max(0, length - head.length()) / event.length();

        Batch batch = new Batch(Arrays.copyOf(file, length));

        assertThat(batch.isWorthSending()).isEqualTo(whole > 0);
        if (whole > 0) {
            assertThat(LoopbackServer.JSON.readTree(batch.toJson("id", 1)).get("leakReports"))
                    .hasSize(whole)
                    .allMatch(leak -> leak.get("text").asString().equals(text));
        }
    }

    @Test
    void leavesOutWhatIsUnknown() {
        Line line = Line.of(Line.GC)
                .number("a", Line.UNKNOWN)
                .name("b", null)
                .flag("c", null)
                .number("d", 0);

        assertThat(line.end()).hasToString("g{\"d\":0}\n");
    }

    @Test
    void cutsTextBetweenCharacters() {
        assertThat(SdkFixture.json(Line.of(Line.OOM).text("text", "ab😀", 3))
                        .get("text")
                        .asString())
                .isEqualTo("ab");
    }
}
