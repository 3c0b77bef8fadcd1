package dev.headroom.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.art.AppCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LeakAdviceTest {
    private static final AppCode APP = AppCode.ofApp("my.app");

    /** The file's header explains its form. */
    private record Case(String title, String path, List<String> expected) {
        @Override
        public String toString() {
            return title;
        }
    }

    static List<Case> cases() throws IOException {
        return Stream.of(Files.readString(Path.of("src/test/resources/leak-advice.txt"))
                        .split("\n\n"))
                .skip(1)
                .map(block -> block.split("\n=> |(?<=\\.)\n", 3))
                .map(parts ->
                        new Case(parts[0], parts[1], List.of(parts[2].strip().split(" \\| "))))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void namesThePatternTheReferenceAndTheCure(Case leak) {
        LeakAdvice advice = advice(leak.path(), APP);

        assertThat(advice.pattern() + " " + advice.reference())
                .isEqualTo(leak.expected().get(0));
        assertThat(advice.cure())
                .contains(leak.expected().subList(1, leak.expected().size()));
    }

    @Test
    void whatIsKnownAboutTheAppDecidesWhoIsBlamed() {
        String path = "!net.former.Cache#last android.widget.FrameLayout";

        assertThat(advice(path, APP).cure()).contains("bug in the library net.former", "own-packages");
        assertThat(List.of(
                        APP.withPackages(List.of("net.former.*")),
                        APP.withScreens(List.of("net.former.ui.HomeActivity")),
                        AppCode.UNKNOWN))
                .allSatisfy(code -> assertThat(advice(path, code).cure()).contains("Clear the reference"));
    }

    @Property(tries = 400, seed = "17")
    void anyMixOfStepsGetsAReferenceOfItsOwnAndWholeSentences(@ForAll("paths") String path) {
        LeakAdvice advice = advice(path, APP);

        assertThat(advice.cure()).endsWith(".").doesNotContain("%s", "%2");
        assertThat(advice.reference())
                .matches(name -> name.startsWith("GC root")
                        || ShortPath.trace(path, null).steps().stream()
                                .anyMatch(step -> name.endsWith(step.reference())));
    }

    @Provide
    Arbitrary<String> paths() throws IOException {
        List<String> steps = cases().stream()
                .flatMap(leak -> Stream.of(leak.path().replace("^", "").split("\\s+")))
                .filter(step -> step.contains("#"))
                .toList();
        return Arbitraries.of(steps).list().ofMaxSize(8).map(some -> String.join(" ", some) + " my.app.100%Activity");
    }

    private static LeakAdvice advice(String path, AppCode code) {
        return LeakAdvice.of(ShortPath.trace(path, null), code);
    }
}
