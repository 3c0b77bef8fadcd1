package dev.headroom.logcat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.art.GcLines;
import dev.headroom.art.OomMessages;
import dev.headroom.art.OomStacks;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.mapping.MappingSection;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.OomKind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The readers get the start of something that they look for, over and over. At these sizes one that took quadratic time
 * would need 10^10 steps or more, and one that recursed would overflow its stack. Most take a {@code String}, whose
 * reads can't be counted, so the time limit is there to end a reader that hangs.
 */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LinearTimeTest {
    private static final int LENGTH = 1 << 19;

    private static String repeated(String piece) {
        return piece.repeat(LENGTH / piece.length());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\u00a0at\u00a0",
                ":at\u00a0a/1.",
                " at a/",
                " at b(",
                " at b c(",
                ":1 ",
                " ",
                "OutOfMemoryError ",
                "GC freed",
                "$1"
            })
    void stacksMessagesAndGcLines(String piece) {
        String flood = repeated(piece);
        String stack = "java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n" + flood;

        assertThat(OomStacks.blamedFrames(stack)).containsExactly("a.B.c");
        assertThat(OomMessages.parse(0, flood, stack, true, null).kind()).isEqualTo(OomKind.HEAP_EXHAUSTED);
        assertThat(GcLines.parse(flood, 0)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {" ", "[]", "static ", "a.\n│ ", "\u001b[", "1", "instance ", "~", "Description:", "LeakCanary "})
    void everyPartOfALeakTrace(String piece) {
        String flood = repeated(piece);
        String text = flood + "\n┬───\n├─ a.B instance\n│ " + flood + "\n│ ↓ B[" + flood + "]\n╰→ a.C instance\n\u200b "
                + flood;

        assertThat(LeakCanaryText.parse(text)).map(LeakTrace::leakingClass).containsExactly("a.C");
    }

    @Test
    void manyLinesAboveATraceWhoseFirstSignComesLate() {
        String text = repeated("\n") + repeated("x") + "┬───\n├─ a.B instance\n│ ↓ B.c\n╰→ a.C instance";

        assertThat(LeakCanaryText.parse(text)).map(LeakTrace::leakingClass).containsExactly("a.C");
    }

    /** A log's lines are too short to show it by their size, so the steps are counted. */
    @Test
    void theSearchForTheStartOfALoggedReport() {
        var line = new CountingText("HeapAnalysis".repeat(1300));

        assertThat(RunLeaks.START.matcher(line).find()).isFalse();
        assertThat(line.reads).isLessThan(30L * line.length());
    }

    @Test
    void linesWithoutAYearAfterOnesFromTheFarFuture() {
        String pair = "9999-06-01 00:00:00.000 x\n06-01 00:00:00.000 x\n";
        Heard heard = Heard.from(repeated(pair) + "java.lang.OutOfMemoryError", "2027-01-01T00:00:00Z");

        assertThat(Instant.ofEpochMilli(heard.ooms.get(0).at())
                        .atZone(ZoneOffset.UTC)
                        .getYear())
                .isEqualTo(2026);
    }

    @Test
    void manyFramesOfAMethodWithManyRanges() {
        int count = 100_000;
        String ranges = IntStream.rangeClosed(1, count)
                .mapToObj(i -> i + ":" + i + ":void m" + i + "():7 -> a\n")
                .collect(Collectors.joining());
        Mapping mapping = Mapping.of(names -> List.of(new MappingSection("s", "Shop", "Shop -> s:\n" + ranges)));

        assertThat(mapping.restoreStack("at s.a(:2)\nat s.a()\n".repeat(count / 2)))
                .isEqualTo("at Shop.m2(Shop.java:7)\nat Shop.a(Shop.java)\n".repeat(count / 2));
    }

    @Test
    void labelsThatNameManyClassesCostFewLookups() {
        String labels = IntStream.range(0, 5000)
                .mapToObj(i -> "│ b instance of c" + i + "\n")
                .collect(Collectors.joining());
        LeakTrace trace = LeakCanaryText.parse("┬───\n├─ a.B instance\n" + labels + "│ ↓ B.c\n╰→ a.C instance")
                .get(0);
        List<Set<String>> lookups = new ArrayList<>();

        Mapping.of(names -> {
                    lookups.add(names);
                    return List.of();
                })
                .restore(trace);

        assertThat(lookups).hasSizeLessThan(10);
    }

    private static final class CountingText implements CharSequence {
        private final String text;
        long reads;

        CountingText(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            reads++;
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
