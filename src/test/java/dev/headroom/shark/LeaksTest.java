package dev.headroom.shark;

import static dev.headroom.cli.TestAnalyses.analyze;
import static dev.headroom.cli.TestAnalyses.assertLeaksEqualStockSharks;
import static dev.headroom.hprof.AndroidDump.ACTIVITY;
import static dev.headroom.hprof.AndroidDump.NODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.hprof.RandomDump;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.LeakTrace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shark.GcRoot;
import tools.jackson.databind.json.JsonMapper;

class LeaksTest {
    private static final long MISSING = 0x5550;

    @TempDir
    Path folder;

    @Test
    void equalStockSharksOnRandomHeaps() throws IOException {
        List<TracedLeak> seen = new ArrayList<>();
        for (int seed = 0; seed < Integer.getInteger("headroom.test.random-heaps", 250); seed++) {
            Path file = folder.resolve(seed + ".hprof");
            RandomDump.write(file, seed);
            DumpAnalysis analysis = analyze(file);
            assertLeaksEqualStockSharks(analysis, file);
            assertThat(analysis.notes()).isEmpty();
            seen.addAll(analysis.leaks());
        }
        assertThat(seen).anyMatch(TracedLeak::library).anyMatch(leak -> leak.count() > 1);
        assertThat(seen.stream().map(TracedLeak::trace).collect(Collectors.joining()))
                .contains("ObjectAnimator.mTarget", "<Java Local>", "HashMap[x]", "MessageQueue[", "ArrayList[")
                .contains("LinkedList[", "HashSet[", "ArraySet[", "SafeIterableMap[", "ActivityClientRecord[")
                .contains("Service not held", "state is DESTROYED", "state ShutDown", "toast is done");
    }

    @Test
    void retainsNativeBitmapsAndCompressedStringsAsSharkDoes() throws IOException {
        Path file = TestAnalyses.write(
                folder,
                34,
                dump -> dump.statics(
                        "com.example.App",
                        Map.of(
                                "screen",
                                dump.destroyedActivity(dump.list(dump.bitmap(100, 100, 0), dump.string("title"))))));

        TracedLeak leak = analyze(file).leaks().get(0);

        assertThat(leak.leakingClass()).isEqualTo(ACTIVITY);
        assertThat(leak.retainedBytes()).isGreaterThan(40_000).isEqualTo((long)
                StockShark.leaks(file, true).get(0).getTotalRetainedHeapByteSize());
        assertThat(LeakCanaryText.parse(leak.trace()).get(0).retainedBytes()).isEqualTo(leak.retainedBytes());
    }

    @Test
    void quoteNothingFromTheAppsStrings() throws IOException {
        Path file = TestAnalyses.write(folder, 34, dump -> {
            long fragment = dump.watch(
                    dump.object("android.app.Fragment", "mTag", dump.string("secret-tag")), "secret\nreason");
            dump.thread("secret-thread", dump.map(dump.string("secret-map-key"), fragment));
        });
        assertThat(StockShark.leaks(file, true).toString())
                .contains("secret-tag", "secret-thread", "secret-map-key", "secret-key", "reason");

        DumpAnalysis analysis = analyze(file);

        assertLeaksEqualStockSharks(analysis, file);
        assertThat(JsonMapper.shared().writeValueAsString(analysis)).doesNotContain("secret", "reason", "Acme");
    }

    @Test
    void areFoundPastMissingObjects() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(folder, 28, dump -> {
            long key = dump.object("java.lang.String", "count", 3, "value", MISSING);
            long map = dump.map(MISSING, MISSING, key, dump.destroyedActivity(MISSING));
            long attached = dump.object("android.app.Fragment", "mFragmentManager", MISSING);
            dump.statics("com.example.App", Map.of("gone", MISSING, "all", dump.list(MISSING, attached, map)));
            dump.root(new GcRoot.JniGlobal(MISSING, 0));
            dump.root(new GcRoot.ThreadObject(MISSING, 7, 0));
        }));

        assertThat(analysis.leaks()).extracting(TracedLeak::leakingClass).containsExactly(ACTIVITY);
    }

    @Test
    void areFoundInAQueueThatLoops() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(folder, 28, dump -> {
            long first = dump.newId();
            dump.objectAt(
                    first,
                    "android.os.Message",
                    "next",
                    dump.object("android.os.Message", "next", first, "obj", dump.destroyedActivity(0)));
            dump.statics(
                    "com.example.App", Map.of("queue", dump.object("android.os.MessageQueue", "mMessages", first)));
        }));

        assertThat(analysis.leaks().get(0).trace()).contains("MessageQueue[1]");
    }

    @Test
    void areFoundAtTheEndOfAListAMillionDeep() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(
                folder,
                28,
                dump -> dump.statics(
                        "com.example.App", Map.of("head", dump.chain(1_000_000, dump.destroyedActivity(0))))));

        assertThat(LeakCanaryText.parse(analysis.leaks().get(0).trace()).get(0).leakingClass())
                .isEqualTo(ACTIVITY);
        assertThat(analysis.notes()).singleElement().asString().contains("skip the middle");
        assertThat(analysis.retainers().get(0).className()).isEqualTo(NODE);
        assertThat(analysis.retainers().get(0).retainedObjects()).isEqualTo(1_000_001);
    }

    @Test
    void haveAReadableTraceWhateverTheNames() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(
                folder, 28, dump -> dump.statics("com.example.My App\n", Map.of("", dump.destroyedActivity(0)))));

        assertThat(LeakCanaryText.parse(analysis.leaks().get(0).trace()).get(0).steps())
                .extracting(LeakTrace.Step::className)
                .containsExactly("com.example.My_App_");
    }

    @Test
    void anObjectThatSharkCannotInspectIsNoted() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(folder, 28, dump -> {
            dump.type("androidx.fragment.app.Fragment", AndroidDump.OBJECT, "a");
            dump.statics(
                    "com.example.App",
                    Map.of("odd", dump.object("androidx.fragment.app.Fragment"), "screen", dump.destroyedActivity(0)));
        }));

        assertThat(analysis.leaks()).hasSize(1);
        assertThat(analysis.notes()).singleElement().asString().contains("mapping");
    }
}
