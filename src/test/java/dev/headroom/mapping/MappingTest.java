package dev.headroom.mapping;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.UnreadableTextException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
    private static final String MAPPING = """
            # compiler: R8
            # pg_map_id: 12ab
            com.example.Shop -> a.a:
            # {"id":"sourceFile","fileName":"Shop.kt"}
                com.example.Cart cart -> a
                int visits -> b
                1:3:void open():10:12 -> a
                4:4:byte[] com.example.Images.load(int):77:77 -> a
                4:4:void open():14 -> a
                4:4:void a.Shop.open$bridge():0 -> a
                  # {"id":"com.android.tools.r8.synthesized"}
                5:6:void close():30:31 -> a
                void save() -> b
            com.example.Cart -> a.b:
                java.util.List items -> c
            com.example.base.Holder -> b.c:
                android.content.Context context -> a
            com.example.Counter -> c.c:
                java.lang.String label -> a
            com.example.Other -> d.c:
                java.lang.Object value -> a
                java.lang.Object next -> c
            com.example.CartActivity -> e:
            com.example.ShopException -> f:
            """;

    private static final String TRACE = """
            ┬───
            │ GC Root: System class
            │
            ├─ a.a class
            │    Leaking: NO (a class is never leaking)
            │    ↓ static a.a
            │               ~
            ├─ a.b[] array
            │    Leaking: UNKNOWN
            │    ↓ b[2]
            │       ~~~
            ├─ a.b instance
            │    Leaking: UNKNOWN
            │    c instance of e with mDestroyed = true
            │    ↓ c.a
            │        ~
            ╰→ e instance
                 Leaking: YES (ObjectWatcher was watching this because e received Activity#onDestroy() callback)
            """;

    private final List<Set<String>> lookups = new ArrayList<>();

    @Test
    void restoresClassesFieldsAndLabelsAndKeepsTheDevicesSignature() throws IOException {
        LeakTrace obfuscated = LeakCanaryText.parse(TRACE).get(0);
        LeakTrace trace = stored(MAPPING).restore(obfuscated);

        assertThat(trace.steps())
                .extracting(step -> step.className() + " " + step.owner() + " " + step.reference())
                .containsExactly(
                        "com.example.Shop Shop cart", "com.example.Cart[] Cart [x]", "com.example.Cart Holder context");
        assertThat(trace.leakingClass()).isEqualTo("com.example.CartActivity");
        assertThat(trace.leakCanarySignature()).isEqualTo(obfuscated.leakCanarySignature());
        assertThat(trace.text())
                .contains(
                        "items instance of com.example.CartActivity with", "because com.example.CartActivity received");
        assertThat(LeakCanaryText.parse(trace.text())).containsExactly(trace);
    }

    @Test
    void leavesAnInheritedFieldThatTwoClassesCouldDeclare() throws IOException {
        Mapping mapping = stored(MAPPING + "com.example.Twin -> g.c:\n    java.lang.Object thing -> a\n");
        LeakTrace.Step step =
                mapping.restore(LeakCanaryText.parse(TRACE).get(0)).steps().get(2);
        assertThat(step.owner() + "." + step.reference()).isEqualTo("c.a");
    }

    @Test
    void restoresStacksWithInlinedCallsAndLoadsOnlyTheirClasses() throws IOException {
        String restored = stored(MAPPING).restoreStack("""
                f: no luck
                \tat a.a.a(SourceFile:2)
                Caused by: java.lang.OutOfMemoryError
                \tat a.a.a(r8-map-id-12ab:4)
                \tat a.a.a(Unknown Source)
                \tat a.a.b(SourceFile:9)
                \tat android.os.Looper.loop(Looper.java:7)
                """);
        assertThat(restored).isEqualTo("""
                com.example.ShopException: no luck
                \tat com.example.Shop.open(Shop.kt:11)
                Caused by: java.lang.OutOfMemoryError
                \tat com.example.Images.load(Images.kt:77)
                \tat com.example.Shop.open(Shop.kt:14)
                \tat com.example.Shop.close|open(Shop.kt)
                \tat com.example.Shop.save(Shop.kt:9)
                \tat android.os.Looper.loop(Looper.java:7)
                """);
        assertThat(lookups).containsExactly(Set.of("f", "a.a", "java.lang.OutOfMemoryError", "android.os.Looper"));
    }

    @Test
    void putsSharedCodeBackWhereItWasWritten() throws IOException {
        Mapping mapping = stored("""
                com.example.Shop$$ExternalSyntheticOutline0 -> o:
                    1:2:void m():0:0 -> a
                      # {"id":"com.android.tools.r8.outline"}
                    3:4:void m():1:1 -> a
                com.example.Shop -> s:
                    5:5:void open():0:0 -> b
                      # {"id":"com.android.tools.r8.outlineCallsite","positions":{"1":8,"3":9}}
                    8:8:void open():20:20 -> b
                    9:9:void open():21:21 -> b
                """);
        assertThat(mapping.restoreStack("at o.a(SourceFile:3)\nat s.b(SourceFile:5)"))
                .isEqualTo("at com.example.Shop.open(Shop.java:21)");
    }

    @Test
    void keepsWhatWasInlinedIntoAnOutlineAndFollowsOutlinesWithinOutlines() throws IOException {
        Mapping mapping = stored("""
                Inner -> i:
                    1:2:void Text.pad():70:71 -> a
                    1:2:void m():0 -> a
                      # {"id":"com.android.tools.r8.outline"}
                    3:3:void plain(int):5:5 -> a
                Outer -> o:
                    1:1:void m():0:0 -> a
                      # {"id":"com.android.tools.r8.outlineCallsite","positions":{"2":7}}
                    7:7:void m():0:0 -> a
                      # {"id":"com.android.tools.r8.outline"}
                Shop -> s:
                    5:5:void open():0:0 -> b
                      # {"id":"com.android.tools.r8.outlineCallsite","positions":{"1":8,"7":9}}
                    8:8:void open():20:20 -> b
                    9:9:void open():21:21 -> b
                """);
        assertThat(mapping.restoreStack("at i.a(:2)\n- locked <0x1>\nat o.a(:1)\nat s.b(:5)\nat i.a(:3)"))
                .isEqualTo(
                        "at Text.pad(Text.java:71)\n- locked <0x1>\nat Shop.open(Shop.java:21)\nat Inner.plain(Inner.java:5)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            0:0:void load():42:42 -> a~0:0:void open():28 -> a~1:1:void open():9 -> a; Unknown Source; Shop.load(Shop.java:42) Shop.open(Shop.java:28)
            void open():7 -> a; :3; Shop.open(Shop.java:7)
            void open():7 -> a~void close():9 -> a; Unknown Source; Shop.close|open(Shop.java)
            void open() -> a~3:3:void close():40:40 -> a; :3; Shop.close(Shop.java:40)
            1:1:void open():42:44 -> a; :1; Shop.open(Shop.java:42-44)
            5:2:void open():15:12 -> a; :3; Shop.open(Shop.java:13)
            1:3:void open():11:13 -> a; :27; Shop.a(Shop.java:27)
            10:20:void open() -> a~12:14:void lambda$open$0() -> a; :13; Shop.lambda$open$0|open(Shop.java:13)
            1:1:void A.run():1 -> a~2:2:void B.run():2 -> a; ''; A.run|B.run(Shop.java)
            1:1:void CartKt.sum():4 -> a; :1; CartKt.sum(Cart.kt:4)
            void run() -> a~# {"id":"com.android.tools.r8.synthesized"}; Unknown Source:2; ''
            """)
    void followsRetracesRules(String members, String place, String calls) throws IOException {
        String restored = stored("Shop -> s:\n" + members.replace('~', '\n')).restoreStack("at s.a(" + place + ")");
        assertThat(restored.replace("at ", "").replace('\n', ' ')).isEqualTo(calls);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  at a.a.a (SourceFile:2)",
                "at a.a.a + 2(SourceFile:2)",
                "at app//a.a.a(:com.google.gms@1@2.3 (04-19):2)",
                "at void a.a.a(int) (SourceFile:2)",
                "SourceFile:2 - a.a.a",
                "a.a in a at line 2",
                "java.lang.OutOfMemoryError at a.a.a(PG:2)"
            })
    void restoresEveryConsolesFrames(String frame) throws IOException {
        assertThat(stored(MAPPING).restoreStack(frame)).endsWith("com.example.Shop.open(Shop.kt:11)");
    }

    @Test
    void readsAFileAsWindowsSavesIt(@TempDir Path folder) throws IOException {
        Mapping mapping =
                Mapping.of(Files.writeString(folder.resolve("mapping.txt"), MAPPING.replace("\n", "\r\n"), UTF_16));
        LeakTrace trace = LeakCanaryText.parse(TRACE).get(0);

        assertThat(mapping.className("a.b[][]")).isEqualTo("com.example.Cart[][]");
        assertThat(mapping.className("a.z")).isEqualTo("a.z");
        assertThat(mapping.fieldName("a.a", "b")).isEqualTo("visits");
        assertThat(mapping.fieldName("a.a", "z")).isEqualTo("z");
        assertThat(mapping.restore(trace)).isEqualTo(stored(MAPPING).restore(trace));
        assertThat(mapping.restoreStack("at a.a.a(SourceFile:6)")).isEqualTo("at com.example.Shop.close(Shop.kt:31)");
    }

    @Test
    void countsClassesAndNotIndexPages() throws IOException {
        List<MappingSection> sections = new ArrayList<>();
        assertThat(MappingSplitter.split(new ByteArrayInputStream(MAPPING.getBytes(UTF_8)), sections::add))
                .isEqualTo(new MappingSplitter.Summary(7, "12ab"));
        assertThat(sections.get(1))
                .isEqualTo(new MappingSection(
                        "a.b", "com.example.Cart", "com.example.Cart -> a.b:\n    java.util.List items -> c\n"));
        assertThat(sections).extracting(MappingSection::obfuscatedName).doesNotHaveDuplicates();
    }

    @Test
    void findsTheMapIdThatFramesHaveAsTheirSourceFile() {
        assertThat(MapIds.inStack(
                        "f: r8-map-id-no\n\tat android.os.Looper.loop(Looper.java:7)\n\tat a.a.a(r8-map-id-12ab:4)"))
                .contains("12ab");
        assertThat(MapIds.inStack("at a.a.a(r8-map-id-12ab)")).contains("12ab");
        assertThat(MapIds.inStack("at a.a.a(SourceFile:4)")).isEmpty();
        assertThat(MapIds.inStack("at a.a.a(r8-map-id-12")).as("cut off").isEmpty();
        assertThat(MapIds.inHeader("# pg_map_hash: SHA-256 12ab")).isEmpty();
    }

    @Test
    void oneOriginalLineStandsForAWholeRangeThatStartsAtIt() throws IOException {
        assertThat(stored("Shop -> s:\n    4:9:void open():4:4 -> a\n").restoreStack("at s.a(SourceFile:7)"))
                .isEqualTo("at Shop.open(Shop.java:4)");
    }

    @Test
    void namesWhatIsWrongWithAFile() {
        Map.of(
                        "",
                        "no R8 or ProGuard mapping",
                        "com.example.Shop\n    void open()\n",
                        "Line 1 is neither",
                        "a -> b:\n    int size ->",
                        "Line 2 is neither",
                        "a -> b:\nc -> b:\n",
                        "Line 2 maps a second class to b",
                        "a -> b:\n    int " + "x".repeat(20_000) + " -> a\n",
                        "Line 2 is longer",
                        "a -> b:\n" + ("    int " + "x".repeat(10_000) + " -> a\n").repeat(1_700),
                        "past 16 MiB",
                        "PK\3\4",
                        "zip archive")
                .forEach((text, message) -> assertThatThrownBy(() -> stored(text))
                        .isInstanceOf(UnreadableTextException.class)
                        .hasMessageContaining(message));
    }

    private Mapping stored(String text) throws IOException {
        List<MappingSection> sections = new ArrayList<>();
        MappingSplitter.split(new ByteArrayInputStream(text.getBytes(UTF_8)), sections::add);
        return Mapping.of(names -> {
            lookups.add(names);
            return sections.stream()
                    .filter(section -> names.contains(section.obfuscatedName()))
                    .toList();
        });
    }
}
