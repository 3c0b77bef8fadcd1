package dev.headroom.perfetto;

import static dev.headroom.hprof.AndroidDump.NODE;
import static dev.headroom.hprof.AndroidDump.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.HeapRoot;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.leaks.LeakSignature;
import dev.headroom.perfetto.GraphWriter.Form;
import dev.headroom.shark.StockShark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import shark.GcRoot;

class GraphLeaksTest {
    @TempDir
    Path folder;

    private static Map<String, Consumer<LeakyApp>> bugs() {
        Map<String, Consumer<LeakyApp>> bugs = new LinkedHashMap<>();
        bugs.put("a static field", app -> hold(app, app.destroyedActivity()));
        bugs.put("a service", app -> hold(app, app.dump.object(LeakyApp.PLAYER)));
        bugs.put("a running activity's fragment", app -> app.runningActivity(app.fragment(true, 0)));
        bugs.put("a fragment before its activity", app -> hold(app, app.fragment(true, app.destroyedActivity())));
        bugs.put("a platform fragment", app -> hold(app, app.dump.object("android.app.Fragment")));
        bugs.put("a binder", app -> app.dump.root(new GcRoot.JniGlobal(app.listener(app.destroyedActivity()), 0)));
        bugs.put("a local variable", app -> app.dump.thread("worker", app.listener(app.destroyedActivity())));
        bugs.put("a long chain", app -> hold(app, app.dump.chain(150, app.destroyedActivity())));
        bugs.put("listeners", app -> {
            long[] listeners = {app.listener(app.destroyedActivity()), app.listener(app.destroyedActivity())};
            hold(app, app.dump.list(app.listener(app.runningActivity), listeners[0], listeners[1]));
        });
        bugs.put("a map, which is one step and so beats a chain", app -> {
            long activity = app.destroyedActivity();
            long map = app.dump.map(app.dump.string("key"), activity);
            app.dump.statics("com.example.Holder", Map.of("a", app.dump.chain(2, activity), "b", map));
        });
        bugs.put("two fields, of which the first by name is blamed", app -> {
            long activity = app.destroyedActivity();
            app.dump.type("com.example.Pair", OBJECT, "zebra", "ant");
            hold(app, app.dump.object("com.example.Pair", "zebra", activity, "ant", activity));
        });
        bugs.put("a field, which beats a local variable", app -> {
            long activity = app.destroyedActivity();
            app.dump.thread("worker", activity);
            hold(app, app.dump.chain(3, activity));
        });
        bugs.put("the second message of a queue", app -> {
            long late = app.dump.object("android.os.Message", "callback", app.listener(app.destroyedActivity()));
            long first = app.dump.object("android.os.Message", "next", late);
            hold(app, app.dump.object("android.os.MessageQueue", "mMessages", first));
        });
        bugs.put("the application's field", app -> {
            app.dump.type("com.example.Shop", "android.app.Application", "last");
            hold(app, app.dump.object("com.example.Shop", "last", app.destroyedActivity()));
        });
        bugs.put("a view, which leaks itself", app -> {
            long wrapper = app.dump.object("android.content.ContextWrapper", "mBase", app.destroyedActivity());
            hold(app, app.dump.object("android.view.View", "mContext", wrapper));
        });
        bugs.put("an attached view's tag", app -> {
            app.dump.type("com.example.Banner", "android.view.View", "tag");
            long some = app.dump.object(NODE);
            Object[] attached = {
                "mContext",
                app.runningActivity,
                "mParent",
                some,
                "mAttachInfo",
                some,
                "mWindowAttachCount",
                1,
                "tag",
                app.destroyedActivity()
            };
            hold(app, app.dump.object("com.example.Banner", attached));
        });
        bugs.put("an animator's weak target", app -> {
            long weak = app.dump.object("java.lang.ref.WeakReference", "referent", app.destroyedActivity());
            hold(app, app.dump.object("android.animation.ObjectAnimator", "mTarget", weak));
        });
        bugs.put("a leak that is known in this Android", app -> {
            app.dump.type("android.app.UiModeManager$1", OBJECT, "this$0");
            long stub = app.dump.object("android.app.UiModeManager$1", "this$0", app.destroyedActivity());
            app.dump.root(new GcRoot.JniGlobal(stub, 0));
        });
        return bugs;
    }

    @TestFactory
    Stream<DynamicTest> eachBugLandsInTheGroupOfLeakCanarysTrace() {
        return bugs().entrySet().stream()
                .map(bug -> DynamicTest.dynamicTest(bug.getKey(), () -> {
                    Path hprof = LeakyApp.write(folder, bug.getValue());
                    List<List<Object>> expected = StockShark.leaks(hprof, true).stream()
                            .map(leak -> essence(
                                    leak.toString(), leak.getLeakTraces().size()))
                            .toList();

                    assertThat(expected).hasSize(1);
                    for (Form form : List.of(Form.ANDROID_11, Form.LATEST)) {
                        assertThat(analyze(hprof, form).leaks())
                                .map(leak -> essence(leak.trace(), leak.count()))
                                .isEqualTo(expected);
                    }
                }));
    }

    @Test
    void whatRunsOrIsHeldWeaklyIsNoLeak() throws IOException {
        DumpAnalysis analysis = analyze(app -> {
            long weak = app.dump.object("java.lang.ref.WeakReference", "referent", app.destroyedActivity());
            hold(app, app.dump.list(app.runningActivity, app.runningService, app.fragment(false, 0), weak));
        });

        assertThat(analysis.leaks()).isEmpty();
        assertThat(analysis.notes()).singleElement().asString().contains("no strings, pixels, numbers");
    }

    @Test
    void anActivityInItsOnCreateIsNoLeakThoughItIsNotListedYet() throws IOException {
        DumpAnalysis analysis = analyze(app -> {
            long starting = app.dump.object(LeakyApp.SCREEN);
            app.dump.thread("main", app.dump.object(LeakyApp.THREAD + "$ActivityClientRecord"), starting);
            hold(app, starting);
        });

        assertThat(analysis.leaks()).isEmpty();
    }

    @Test
    void aRemovedFragmentLeaksThoughItHasAFreshLifecycleUnlessItIsAddedAgain() throws IOException {
        DumpAnalysis analysis = analyze(app -> {
            long who = app.dump.string("id");
            long removed = app.dump.object(LeakyApp.SHEET, "mPreviousWho", who);
            long added = app.dump.object(LeakyApp.SHEET, "mPreviousWho", who, "mFragmentManager", who);
            app.dump.statics("com.example.Tabs", Map.of("removed", removed, "added", added));
        });

        assertThat(analysis.leaks()).singleElement().satisfies(leak -> {
            assertThat(leak.leakingClass()).isEqualTo(LeakyApp.SHEET);
            assertThat(leak.trace()).contains("static Tabs.removed");
        });
    }

    @Test
    void aTraceHasItsVerdictsAndSizesAndLosesTheMiddleOfALongPath() throws IOException {
        TracedLeak leak = analyze(app -> hold(app, app.dump.chain(20_000, app.destroyedActivity())))
                .leaks()
                .get(0);

        assertThat(leak.retainedBytes()).isBetween(50_000L, 50_100L);
        assertThat(leak.trace()).contains("Leaking: YES (Activity not held by ActivityThread)");
        assertThat(LeakCanaryText.parse(leak.trace()).get(0).steps()).hasSizeBetween(150, 250);
    }

    @Test
    void withoutActivityThreadNothingIsAccusedAndANoteSaysSo() {
        var graph = new GraphWriter(Form.LATEST, 1, 1, 1000);
        graph.type("android.app.Activity", null, 8);
        graph.root(HeapRoot.Kind.JNI_GLOBAL, graph.object(1, "android.app.Activity", 8));

        DumpAnalysis analysis = TestAnalyses.analyze(Traces.of(graph.packets()));

        assertThat(analysis.leaks()).isEmpty();
        assertThat(analysis.notes()).anyMatch(note -> note.contains("lacks ActivityThread's lists"));
    }

    private static void hold(LeakyApp app, long object) {
        app.dump.statics("com.example.Holder", Map.of("held", object));
    }

    private static List<Object> essence(String text, int count) {
        var trace = LeakCanaryText.parse(text).get(0);
        return List.of(LeakSignature.of(trace), trace.leakCanarySignature(), count);
    }

    private DumpAnalysis analyze(Consumer<LeakyApp> bug) throws IOException {
        return analyze(LeakyApp.write(folder, bug), Form.LATEST);
    }

    private static DumpAnalysis analyze(Path hprof, Form form) throws IOException {
        return TestAnalyses.analyze(HprofAsGraph.trace(hprof, form));
    }
}
