package dev.headroom.heap;

import static dev.headroom.hprof.AndroidDump.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.testing.JarServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Memory that several fields hold. But for the first, the heaps are simulated, each with an innocent list as a decoy.
 */
class SharedMemoryTest {
    private static final String SCREEN = "com.example.Screen";
    private static final String LISTENERS = "com.example.Bus.listeners";
    private static final String BACK_STACK = "com.example.Navigator.backStack";
    private static final long SCREEN_BYTES = 10_000 + 20;

    @TempDir
    Path folder;

    @Test
    void namesTheScreensOfARealProgramAndBothTheirHolders() throws Exception {
        Path file = folder.resolve("screens.hprof");
        String program = ScreenHoarder.class.getName();
        Process process =
                new ProcessBuilder(JarServer.JAVA, "-cp", "target/test-classes", program, file.toString()).start();
        assertThat(process.waitFor()).isZero();

        DumpAnalysis analysis = TestAnalyses.analyze(file);

        Retainer screens = analysis.retainers().get(0);
        assertThat(screens.className()).isEqualTo(program + "$Screen");
        assertThat(screens.count()).isEqualTo(170);
        assertThat(screens.retainedBytes()).isBetween(34_000_000L, 34_010_000L);
        assertThat(screens.holders()).containsExactly(program + "$Bus.listeners", program + "$Navigator.backStack");
        assertThat(analysis.retainers().subList(1, 3))
                .extracting(Retainer::holders, retainer -> retainer.contents().className())
                .containsExactly(
                        tuple(List.of(program + "$Catalog.thumbnails"), "byte[]"),
                        tuple(List.of(program + "$Catalog.titles"), "java.lang.String"));
        assertThat(analysis.retainers())
                .flatMap(Retainer::holders)
                .noneMatch(field -> field.contains("ClassLoader.") || field.contains("<all"));
        assertThat(analysis.otherBytes()).isBetween(0L, analysis.reachableBytes() / 20);
    }

    @Test
    void namesThreeHoldersOfWhichOneIsAMap() throws IOException {
        Retainer top = top(dump -> {
            long[] screens = screens(dump, 100);
            hold(dump, dump.list(screens), dump.list(screens));
            long[] entries = Arrays.stream(screens)
                    .flatMap(screen -> LongStream.of(0, screen))
                    .toArray();
            dump.statics("com.example.Tabs", Map.of("byId", dump.map(entries)));
        });

        assertScreens(top, 100, LISTENERS, BACK_STACK, "com.example.Tabs.byId");
        assertThat(top.retainedBytes()).isEqualTo(100 * SCREEN_BYTES);
    }

    @Test
    void joinsHoldersOfDifferentSubsets() throws IOException {
        Retainer top = top(dump -> {
            long[] screens = screens(dump, 100);
            hold(dump, dump.list(Arrays.copyOf(screens, 60)), dump.list(Arrays.copyOfRange(screens, 20, 100)));
        });

        assertScreens(top, 100, BACK_STACK, LISTENERS);
        assertThat(top.holdings()).extracting(Retainer.FieldHolding::share).containsExactly(0.8, 0.6);
    }

    @Test
    void aLargeSetIsSampledYetKeepsTheFieldThatHoldsOneObject() throws IOException {
        Retainer top = top(dump -> {
            long[] screens = LongStream.generate(() -> dump.object(SCREEN, "pixels", dump.bytes(50)))
                    .limit(20_000)
                    .toArray();
            long[] everyOther =
                    IntStream.range(0, 10_000).mapToLong(i -> screens[2 * i]).toArray();
            hold(dump, dump.list(screens), dump.list(everyOther));
            dump.statics("com.example.Window", Map.of("focused", screens[12_345]));
        });

        assertScreens(top, 20_000, LISTENERS, BACK_STACK, "com.example.Window.focused");
        assertThat(top.holdings().get(0).share()).isEqualTo(1);
        assertThat(top.holdings().get(1).share()).isBetween(0.45, 0.55);
    }

    @Test
    void looksPastListenersThatFormACycleWithTheirScreens() throws IOException {
        Retainer top = top(dump -> {
            dump.type(SCREEN + "$1", OBJECT, "this$0");
            long[] screens = LongStream.generate(dump::newId).limit(100).toArray();
            long[] listeners = new long[100];
            for (int i = 0; i < 100; i++) {
                listeners[i] = dump.object(SCREEN + "$1", "this$0", screens[i]);
                long next = screens[(i + 1) % 100];
                dump.objectAt(screens[i], SCREEN, "pixels", dump.bytes(10_000), "other", listeners[i], "next", next);
            }
            hold(dump, dump.list(listeners), dump.list(screens));
        });

        assertScreens(top, 100, LISTENERS, BACK_STACK);
    }

    @Test
    void findsTheHoldersOfScreensAmongThousandsOfTheirOwnViews() throws IOException {
        Retainer top = top(dump -> {
            dump.type("com.example.View", OBJECT, "context");
            long[] screens = LongStream.generate(dump::newId).limit(20).toArray();
            dump.statics("com.example.Bus", Map.of("listeners", dump.list(screens)));
            for (long screen : screens) {
                long[] views = LongStream.generate(() -> dump.object("com.example.View", "context", screen))
                        .limit(4_321)
                        .toArray();
                dump.objectAt(screen, SCREEN, "pixels", dump.bytes(50_000), "other", dump.list(views));
            }
            dump.statics("com.example.Navigator", Map.of("backStack", dump.list(screens)));
        });

        assertScreens(top, 20, LISTENERS, BACK_STACK);
    }

    @Test
    void countsWhatOnlyTheSetRetainsAndNothingThatOthersHold() throws IOException {
        Retainer top = top(dump -> {
            long theme = dump.bytes(50_000);
            long[] pictures = dump.byteArrays(50, 20_000);
            long[] screens = new long[100];
            Arrays.setAll(screens, i -> dump.object(SCREEN, "pixels", pictures[i / 2], "other", theme));
            hold(dump, dump.list(screens), dump.list(screens));
            dump.statics("com.example.Themes", Map.of("dark", theme));
        });

        assertScreens(top, 100, LISTENERS, BACK_STACK);
        assertThat(top.retainedBytes()).isEqualTo(50 * 20_000 + 100 * 20);
    }

    @Test
    void keepsApartArraysThatOtherFieldsShare() throws IOException {
        DumpAnalysis analysis = analyze(dump -> {
            long[] frames = dump.byteArrays(100, 10_000);
            hold(dump, dump.list(frames), dump.list(frames));
            long[] sounds = dump.byteArrays(70, 10_000);
            dump.statics("com.example.Sounds", Map.of("loaded", dump.list(sounds), "queued", dump.list(sounds)));
        });

        assertThat(analysis.retainers().subList(0, 2))
                .extracting(Retainer::count, Retainer::holders)
                .containsExactly(
                        tuple(100, List.of(LISTENERS, BACK_STACK)),
                        tuple(70, List.of("com.example.Sounds.loaded", "com.example.Sounds.queued")));
    }

    @Test
    void namesBothFieldsThatHoldOneList() throws IOException {
        Retainer top = top(dump -> {
            long list = dump.list(screens(dump, 100));
            hold(dump, list, list);
        });

        assertThat(top.holders()).containsExactlyInAnyOrder(LISTENERS, BACK_STACK);
        assertThat(top.contents()).isEqualTo(new Retainer.Contents(SCREEN, 100));
    }

    @Test
    void aFieldThatHoldsAFewOfThemLeavesTheSignatureAlone() throws IOException {
        Retainer alone = inBackStack(100, 0);
        Retainer few = inBackStack(100, 5);

        assertThat(alone.holders()).containsExactly(LISTENERS);
        assertScreens(few, 100, LISTENERS, BACK_STACK);
        assertThat(few.signature()).isEqualTo(alone.signature());
        assertThat(inBackStack(100, 100).signature())
                .isEqualTo(inBackStack(80, 75).signature())
                .isNotEqualTo(alone.signature());
    }

    @Test
    void addsUpSmallStaticFieldsByTheirClass() throws IOException {
        Retainer top = top(dump -> {
            for (int i = 0; i < 1000; i++) {
                dump.statics("com.example.Table" + i, Map.of("values", dump.bytes(1000)));
            }
        });

        assertThat(top)
                .extracting(Retainer::className, Retainer::count, Retainer::retainedBytes)
                .containsExactly("byte[]", 1000, 1_000_000L);
    }

    private Retainer inBackStack(int all, int stacked) throws IOException {
        return top(dump -> {
            long[] screens = screens(dump, all);
            hold(dump, dump.list(screens), dump.list(Arrays.copyOf(screens, stacked)));
        });
    }

    private static void assertScreens(Retainer retainer, int count, String... holders) {
        assertThat(retainer)
                .extracting(Retainer::className, Retainer::count, Retainer::heldBy, Retainer::holders)
                .containsExactly(SCREEN, count, holders[0], List.of(holders));
    }

    private Retainer top(Consumer<AndroidDump> content) throws IOException {
        return analyze(content).retainers().get(0);
    }

    private DumpAnalysis analyze(Consumer<AndroidDump> content) throws IOException {
        DumpAnalysis analysis = TestAnalyses.analyze(TestAnalyses.write(folder, 34, dump -> {
            dump.type(SCREEN, OBJECT, "pixels", "other", "next");
            dump.statics("com.example.Catalog", Map.of("thumbnails", dump.list(dump.byteArrays(50, 10_000))));
            content.accept(dump);
        }));
        assertThat(analysis.otherBytes()).isBetween(0L, analysis.reachableBytes() / 10);
        return analysis;
    }

    private static void hold(AndroidDump dump, long listeners, long backStack) {
        dump.statics("com.example.Bus", Map.of("listeners", listeners));
        dump.type("com.example.Navigator", OBJECT, "backStack");
        dump.statics(
                "com.example.App", Map.of("navigator", dump.object("com.example.Navigator", "backStack", backStack)));
    }

    private static long[] screens(AndroidDump dump, int count) {
        return Arrays.stream(dump.byteArrays(count, 10_000))
                .map(pixels -> dump.object(SCREEN, "pixels", pixels))
                .toArray();
    }
}
