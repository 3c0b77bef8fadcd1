package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.TestAnalyses.Printed;
import dev.headroom.heap.ScreenHeaps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code analyze --baseline}, on simulated heaps in which screens pile up beside a larger list that stays the same. */
class GrowthTest {
    @TempDir
    Path folder;

    @Test
    void namesWhatGrewAndFailsOnlyPastTheAllowance() {
        String before = dump(ScreenHeaps.CLEAR, 10, 10);
        String after = dump(ScreenHeaps.CLEAR, 40, 40);

        Printed failed = TestAnalyses.command(after, "--baseline", before, "--fail-on-growth", "200K", "--json");

        assertThat(failed.exitCode()).isEqualTo(3);
        assertThat(failed.err()).contains("grew by 293.3 KiB");
        assertScreensGrewBy(30, failed.json());
        Printed passed = TestAnalyses.command(after, "--baseline", before, "--fail-on-growth=300K");
        assertThat(passed.exitCode()).isZero();
        assertThat(passed.out().substring(0, passed.out().indexOf("GROWTH")))
                .contains(
                        "com.example.Screen × 40, 390.8 KiB, held by com.example.Bus.listeners and com.example.Nav.stack",
                        "no watched or destroyed object is retained",
                        "Growth: +293.3 KiB");
        assertThat(TestAnalyses.command(after, "--baseline", after, "--json")
                        .json()
                        .get("growth"))
                .isEmpty();
        assertThat(TestAnalyses.command(after, "--json").json().has("growth")).isFalse();
    }

    @Test
    void screensThatGainASecondHolderAreStillTheSameScreens() {
        Printed printed = TestAnalyses.command(
                dump(ScreenHeaps.CLEAR, 40, 40), "--baseline", dump(ScreenHeaps.CLEAR, 30, 0), "--json");

        assertScreensGrewBy(10, printed.json());
    }

    @Test
    void whatIsTooSmallToListInTheLargerHeapHasNotShrunk() {
        String larger = TestAnalyses.write(
                        folder,
                        34,
                        ScreenHeaps.CLEAR
                                .with(2, 2)
                                .andThen(dump ->
                                        dump.statics("com.example.Video", Map.of("frames", dump.bytes(12 << 20)))))
                .toString();

        Printed printed = TestAnalyses.command(larger, "--baseline", dump(ScreenHeaps.CLEAR, 2, 2), "--json");

        assertThat(printed.json().get("growth").findValuesAsString("heldBy"))
                .containsExactly("com.example.Video.frames");
    }

    @Test
    void comparesTwoObfuscatedBuildsFromADumpOrItsSavedAnalysis() throws IOException {
        String before = dump(ScreenHeaps.ONE_BUILD, 10, 10);
        String after = dump(ScreenHeaps.OTHER_BUILD, 40, 40);
        String oldMapping = "--baseline-mapping=" + file("old.txt", ScreenHeaps.ONE_BUILD.mapping());
        String mapping = "--mapping=" + file("new.txt", ScreenHeaps.OTHER_BUILD.mapping());
        Printed unmapped = TestAnalyses.command(before, "--json");

        assertThat(unmapped.json().at("/notes/0").asString()).contains("look obfuscated", "Fragments");
        for (String baseline : new String[] {before, file("old.json", unmapped.out())}) {
            assertScreensGrewBy(
                    30,
                    TestAnalyses.command(after, mapping, "--baseline", baseline, oldMapping, "--json")
                            .json());
        }
        assertThat(TestAnalyses.command(after, mapping, "--json").json().get("notes"))
                .isEmpty();
    }

    @Test
    void refusesWhatItCannotCompareOrMustNotOverwrite() throws IOException {
        String dump = dump(ScreenHeaps.CLEAR, 1, 1);

        assertThat(TestAnalyses.command(dump, "--fail-on-growth", "5M").err()).contains("need a --baseline");
        assertThat(TestAnalyses.command(dump, "--html", dump).err()).contains("replaces only");
        Printed otherJson = TestAnalyses.command(dump, "--baseline", file("other.json", "{}"));
        assertThat(otherJson.exitCode()).isEqualTo(4);
        assertThat(otherJson.err()).startsWith("The baseline: ");
    }

    private static void assertScreensGrewBy(int screens, JsonNode answer) {
        assertThat(answer.get("growth")).hasSize(1);
        JsonNode growth = answer.at("/growth/0");
        assertThat(growth.get("className").asString()).isEqualTo("com.example.Screen");
        assertThat(growth.get("holders").valueStream().map(JsonNode::asString))
                .containsExactly("com.example.Bus.listeners", "com.example.Nav.stack");
        assertThat(growth.get("deltaBytes").asLong()).isBetween(screens * 9_900L, screens * 10_100L);
    }

    private String dump(ScreenHeaps names, int listening, int stacked) {
        return TestAnalyses.write(folder, 34, names.with(listening, stacked)).toString();
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }
}
