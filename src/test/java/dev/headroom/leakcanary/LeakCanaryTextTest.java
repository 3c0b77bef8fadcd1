package dev.headroom.leakcanary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.Samples;
import dev.headroom.text.UnreadableTextException;
import java.io.File;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The analyses here are printed by Shark itself, which also gives the signatures to expect. */
class LeakCanaryTextTest {
    private static final String ANALYSIS = Samples.analysis();

    @Test
    void readsEveryLeakOfAnAnalysis() {
        var analysis = Samples.analysis("com.example.Shop", "carts", "com.example.CartActivity");
        List<LeakTrace> traces = LeakCanaryText.parse(analysis.toString());

        assertThat(traces)
                .extracting(LeakTrace::leakCanarySignature)
                .containsExactly(
                        analysis.getApplicationLeaks().get(0).getSignature(),
                        analysis.getLibraryLeaks().get(0).getSignature());
        assertThat(traces)
                .extracting(LeakTrace::libraryPattern)
                .containsExactly(null, "instance field com.example.Shop#carts");
        assertThat(traces).extracting(LeakTrace::retainedBytes).containsExactly(3000L, 1500L);
        assertThat(traces)
                .extracting(LeakTrace::gcRoot)
                .containsExactly("System class", "Global variable in native code");
        assertThat(traces.get(0).steps())
                .containsExactly(
                        new LeakTrace.Step("com.example.Registry", "Registry", "INSTANCE", true, false, null),
                        new LeakTrace.Step("com.example.Shop", "Shop", "carts", false, true, null),
                        new LeakTrace.Step("java.util.HashMap", "HashMap", "[x]", false, true, null),
                        new LeakTrace.Step("java.lang.Object[]", "Object", "[x]", false, true, null),
                        new LeakTrace.Step("java.lang.Thread", "Thread", "<Java Local>", false, true, null),
                        new LeakTrace.Step("android.widget.Button", "Button", "mContext", false, false, null));
        assertThat(traces)
                .allSatisfy(
                        trace -> assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace));
    }

    @Test
    void readsTheSameHoweverItWasPasted() {
        Map<String, UnaryOperator<String>> pastes = new LinkedHashMap<>();
        pastes.put("CRLF", text -> text.replace("\n", "\r\n"));
        pastes.put("double-spaced", text -> text.replace("\n", "\n\n"));
        pastes.put("on one line", text -> text.replace("\n", " "));
        pastes.put("spaces collapsed", text -> text.replace("\u200b", "").replaceAll(" +", " "));
        pastes.put("no-break spaces", text -> text.replace(' ', '\u00a0'));
        pastes.put("fenced", text -> "My leak:\n~~~\n" + text + "\n~~~\nAny idea?");
        pastes.put("tildes eaten", text -> text.replace("~", ""));
        pastes.put("code page", text -> new String(text.getBytes(UTF_8), Charset.forName("IBM437")));
        pastes.put("remark", text -> text.replace("↓ Shop.carts", "↓ Shop.carts <-- this one."));
        pastes.put("fingerprint", text -> text.replace("Signature:", "Leak fingerprint:"));
        pastes.put("process format", text -> text.replaceAll("(?m)^(.*)$", "D(  12) $1  (LeakCanary)"));
        pastes.put(
                "long format",
                text -> text.replaceAll("(?m)^(.*)$", "[ 03-22 14:09:12.173  12: 14 D/LeakCanary ]\n$1\n"));
        pastes.put(
                "interleaved",
                text -> text.replaceAll("(?m)^(.*)$", "D/LeakCanary(12): $1\nI/Other(9): Signature: a.b"));
        for (String prefix : List.of(
                "> ", "> > ", "\t", " * ", "// ", "03-22 14:09:12.173  12  14 D LeakCanary: ", "[LeakCanary] ")) {
            pastes.put(prefix, text -> text.replaceAll("(?m)^", prefix));
        }
        pastes.forEach((name, paste) -> assertThat(LeakCanaryText.parse(paste.apply(unsigned(ANALYSIS))))
                .as(name)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("text", "remarks")
                .isEqualTo(LeakCanaryText.parse(ANALYSIS)));
    }

    @Property(tries = 300, seed = "1")
    void mendsNamesThatLeakCanaryWrapped(
            @ForAll @IntRange(min = 1, max = 12) int packages,
            @ForAll @IntRange(min = 1, max = 130) int classLength,
            @ForAll @IntRange(min = 1, max = 90) int fieldLength,
            @ForAll boolean shared) {
        String name = "example.".repeat(packages) + "C".repeat(classLength);
        String text =
                Samples.analysis(name, "f".repeat(fieldLength), name + "$1").toString();
        List<LeakTrace> traces = LeakCanaryText.parse(wrap(unsigned(text), shared ? 80 : 120));

        assertThat(traces)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("text", "remarks")
                .isEqualTo(LeakCanaryText.parse(text));
        assertThat(traces)
                .allSatisfy(
                        trace -> assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace));
    }

    @Test
    void aTextCutAnywhereIsRefusedOrRight() {
        List<LeakTrace> whole = LeakCanaryText.parse(ANALYSIS);
        int read = 0;
        for (int end = 0; end < ANALYSIS.length(); end += 3) {
            List<LeakTrace> traces = parseOrNull(ANALYSIS.substring(0, end));
            if (traces != null) {
                read++;
                assertThat(traces)
                        .isNotEmpty()
                        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("text", "remarks")
                        .isEqualTo(whole.subList(0, traces.size()));
            }
        }
        assertThat(read).isPositive();
    }

    @Property(tries = 1500, seed = "1")
    void theTextOfADamagedTraceReadsBackEqual(@ForAll Random random) {
        var text = new StringBuilder(ANALYSIS);
        for (int edits = 1 + random.nextInt(6); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            int from = random.nextInt(ANALYSIS.length() - 40);
            text.replace(at, at + random.nextInt(40), ANALYSIS.substring(from, from + random.nextInt(40)));
        }
        for (LeakTrace trace : requireNonNullElse(parseOrNull(text.toString()), List.<LeakTrace>of())) {
            assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace);
        }
    }

    /** What the reader removes or changes, put inside itself, so that undoing it once leaves more to undo. */
    @Property(tries = 2000, seed = "1")
    void theTextOfATraceWithNestedDebrisReadsBackEqual(@ForAll Random random) {
        List<String> debris = List.of(
                "\u001b[0m",
                "\ufeff",
                "\u200b",
                "\u200b ",
                "  (LeakCanary)",
                "&lt;",
                "\r\r\n",
                "\u00a0",
                "Γöé",
                "â†“",
                "static ",
                " instance",
                " Leaking: ",
                "Signature: ",
                "↓ ",
                "~",
                "\n");
        var nested = new StringBuilder();
        for (int layers = 1 + random.nextInt(4); layers > 0; layers--) {
            nested.insert(random.nextInt(nested.length() + 1), debris.get(random.nextInt(debris.size())));
        }
        String text = random.nextBoolean()
                ? withOnlyLabel(nested.toString())
                : new StringBuilder(ANALYSIS)
                        .insert(random.nextInt(ANALYSIS.length()), nested)
                        .toString();

        for (LeakTrace trace : requireNonNullElse(parseOrNull(text), List.<LeakTrace>of())) {
            assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace);
        }
    }

    @Test
    void readsALabelThatIsAColourOrTwoOfThemNested() {
        for (String label : List.of("\u001b[0m", "\u001b[\u001b[0m0m", "x  (LeakCanary)  (LeakCanary)")) {
            LeakTrace trace = LeakCanaryText.parse(withOnlyLabel(label)).get(0);
            assertThat(trace.leakingClass()).isEqualTo("a.Screen");
            assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace);
        }
        assertThatThrownBy(() -> LeakCanaryText.parse(withOnlyLabel("x" + "  (LeakCanary)".repeat(9))))
                .hasMessageContaining("too garbled");
    }

    private static String withOnlyLabel(String label) {
        return "┬───\n├─ a.B instance\n│    ↓ B.c\n╰→ a.Screen\n\u200b     " + label;
    }

    @Test
    void readsTheEarlyFormsAndRestoresDroppedZeros() {
        String early = """
                ┬
                ├─ com.example.Worker
                │    Leaking: UNKNOWN
                │    Anonymous subclass of java.lang.Thread
                │    GC Root: Java local variable
                │    ↓ thread Worker.<Java Local>
                │                    ~~~~~~~~~~~~
                ├─ java.lang.Object[]
                │    Leaking: UNKNOWN
                │    ↓ array Object[].[0]
                │                     ~~~
                ╰→ com.example.Main
                """;
        LeakTrace trace = LeakCanaryText.parse(early).get(0);
        assertThat(trace.gcRoot()).isEqualTo("Java local variable");
        assertThat(trace.steps())
                .containsExactly(
                        new LeakTrace.Step(
                                "com.example.Worker", "Worker", "<Java Local>", false, true, "java.lang.Thread"),
                        new LeakTrace.Step("java.lang.Object[]", "Object", "[x]", false, true, null));
        assertThat(LeakCanaryText.parse("LibraryLeak(leakTrace=\n" + early
                                + ", retainedHeapByteSize=9, pattern=static field a.B#c, description=x)")
                        .get(0))
                .extracting(LeakTrace::retainedBytes, LeakTrace::libraryPattern)
                .containsExactly(9L, "static field a.B#c");
        assertThat(LeakCanaryText.parse("Signature: da39a3ee5e6b4bd3255bfef95601890afd879\n┬───\n╰→ a.B instance")
                        .get(0)
                        .leakCanarySignature())
                .isEqualTo("da39a3ee5e6b4b0d3255bfef95601890afd80709");
    }

    @Test
    void aCleanAnalysisHasNoTraces() {
        var clean = new shark.HeapAnalysisSuccess(new File("a"), 1, 2, 3, Map.of(), List.of(), List.of(), List.of());
        assertThat(LeakCanaryText.parse(clean.toString())).isEmpty();
    }

    @Test
    void namesWhatItCannotRead() {
        Map.of(
                        "hello",
                        "No LeakCanary output",
                        "* com.example.Main has leaked:\n* GC ROOT static a.B.c\n* leaks com.example.Main instance",
                        "LeakCanary 1.x",
                        "====\nHEAP ANALYSIS FAILED\n====",
                        "failed",
                        "0 APPLICATION LEAKS\n====\n10 LIBRARY LEAKS",
                        "cut off",
                        "┬───\n├─ a.B instance\n│ ↓ B.c",
                        "cut off before its leaking object",
                        "┬───\n├─ a.B instance\n╰→ a.C instance",
                        "Lines are missing",
                        ANALYSIS.replaceAll("[^\\x00-\\x7f]", "?"),
                        "UTF-8")
                .forEach((text, message) -> assertThatThrownBy(() -> LeakCanaryText.parse(text))
                        .isInstanceOf(UnreadableTextException.class)
                        .hasMessageContaining(message));
    }

    private static List<LeakTrace> parseOrNull(String text) {
        try {
            return LeakCanaryText.parse(text);
        } catch (UnreadableTextException e) {
            return null;
        }
    }

    private static String unsigned(String text) {
        return text.replaceAll("Signature: \\w+", "Signature: ");
    }

    /** LeakCanary breaks a line after its last space or dot that fits, else at the margin. */
    private static String wrap(String text, int width) {
        var wrapped = new StringBuilder();
        for (String line : text.lines().toList()) {
            String start = line.replaceFirst("^((?:├─|╰→|│|\u200b) +)?.*", "$1");
            String rest = line.substring(start.length());
            while (!line.contains("~") && start.length() + rest.length() > width) {
                String fits = rest.substring(0, width - start.length());
                int end = Math.max(fits.lastIndexOf(' '), fits.lastIndexOf('.')) + 1;
                wrapped.append(start)
                        .append(end == 0 ? fits : fits.substring(0, end).stripTrailing())
                        .append('\n');
                rest = rest.substring(end == 0 ? fits.length() : end);
                start = start.replace("├─", "│ ").replace("╰→", "\u200b ");
            }
            wrapped.append(start).append(rest).append('\n');
        }
        return wrapped.toString();
    }
}
