package dev.headroom.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.art.CodeNames;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.LeakTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A path is written as {@code class#reference} steps and the leaking class; ! marks static, and - not underlined. */
class LeakIdentityTest {
    private static final String QUEUE = "android.os.MessageQueue#mMessages ";
    private static final String POSTED = "android.os.Message#callback ";

    /** A quadratic pattern would take many minutes over these names, which are far past what any door takes. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noPatternIsQuadratic() {
        Map.of("android.util.", "Map", "java.util.concurrent.", "Executor", "java.lang.", "[]", "this$", "1")
                .forEach((start, piece) -> {
                    // No dot of a pattern matches the line separator, so each fails only at the very end.
                    String name = start + piece.repeat(50_000) + ".X\u2028";
                    var step = new LeakTrace.Step(name, "X", name, false, true, name);
                    var trace = new LeakTrace(null, List.of(step), name, "", null, null, "", null);

                    assertThat(LeakIdentity.of(trace).signature()).hasSize(16);
                });
    }

    @Test
    void oneBugStaysOneGroup() {
        assertOneGroup(
                QUEUE + POSTED + "x.Main$1#this$0 x.Main",
                QUEUE + "android.os.Message#next android.os.Message#next " + POSTED + "x.Main$12#this$0 x.Main",
                "-!android.app.ActivityThread#sMainThreadHandler " + QUEUE + POSTED + "x.Main$3#this$0 x.Main");
        assertOneGroup(
                "!x.Bus#sink x.Main$$ExternalSyntheticLambda0#f$0 x.Main",
                "!x.Bus#sink x.Main$$ExternalSyntheticLambda14#f$1 x.Main",
                "!x.Bus#sink x.Main$$InternalSyntheticLambda$1$9f2c$0#f$0 x.Main",
                "!x.Bus#sink x.Main$$Lambda$3#arg$1 x.Main",
                "!x.Bus#sink x.-$$Lambda$Main$HOrG1qglSjSUHSjKBn2rXtX0gGg#f$0 x.Main");
        assertOneGroup(
                "!x.Cache#all java.util.ArrayList#[x] x.Main",
                "!x.Cache#all java.util.ArrayList#elementData java.lang.Object[]#[x] x.Main",
                "!x.Cache#all java.util.HashMap#table java.util.HashMap$Node[]#[x] java.util.HashMap$Node#next java.util.HashMap$Node#value x.Main",
                "!x.Cache#all android.util.SparseArray#mValues java.lang.Object[]#[x] x.Main",
                "!x.Cache#all java.util.ArrayList#[x] -android.widget.Button#mContext x.Settings");
        assertOneGroup("!android.app.Vendor#sContext x.Main", "!android.app.Vendor#sContext x.Settings");
        assertOneGroup(
                "!x.A#b x.B#c x.C#b x.B#c x.C#owner x.Main", "!x.A#b x.B#c x.C#b x.B#c x.C#b x.B#c x.C#owner x.Main");
        assertOneGroup("-x.Main$1#this$0 x.Main", "-x.Main$2#this$0 x.Main");
    }

    @Test
    void differentBugsStayApart() {
        String animation =
                "android.animation.AnimationHandler#mAnimationCallbacks java.util.ArrayList#[x] android.animation.ObjectAnimator#mTarget ";
        assertThat(Stream.of(
                                "!x.Cache#first x.Main",
                                "!x.Cache#second x.Main",
                                "!x.Cache#field1 x.Main",
                                "!x.Cache#field2 x.Main",
                                "!y.Cache#first x.Main",
                                "!x.Cache2#first x.Main",
                                "!x.Cache#first x.Cache#context x.Main",
                                "!x.Cache#second x.Cache#context x.Main",
                                "x.Node#left x.Node#value x.Main",
                                "x.Node#left x.Node#other x.Main",
                                "!a.a#a x.Main",
                                "!a.b#a x.Main",
                                QUEUE + POSTED + "x.Main$1#this$0 x.Main",
                                QUEUE + POSTED + "x.Settings$1#this$0 x.Settings",
                                QUEUE + POSTED + "x.Main$onStart$1#this$0 x.Main",
                                QUEUE + POSTED + "x.Main$onResume$1#this$0 x.Main",
                                QUEUE + "android.os.Message#obj x.Main",
                                QUEUE + "android.os.Message#obj x.Settings",
                                animation + "-android.widget.Button#mContext x.Main",
                                animation + "-android.widget.Button#mContext x.Settings",
                                "java.lang.Thread#<Java_Local> x.Main",
                                "java.lang.Thread#<Java_Local> x.Settings",
                                "java.util.ArrayList#[x] x.Main",
                                "java.util.ArrayList#[x] x.Settings",
                                "-android.widget.Button#mContext x.Main",
                                "-android.widget.Button#mContext x.Settings",
                                "-android.widget.Toast#mContext x.Main",
                                "x.Main",
                                "x.Settings")
                        .map(path -> identity(path, null).signature()))
                .doesNotHaveDuplicates()
                .allMatch(signature -> signature.matches("[0-9a-f]{16}"));
    }

    @Test
    void aLibraryLeakIsOneGroupWhateverItHolds() {
        LeakIdentity identity = identity("a.B#c x.Main", "instance field a.B#c");
        assertThat(identity).isEqualTo(identity("a.B#c a.D#e x.Settings", "instance field a.B#c"));
        assertThat(identity.signature())
                .isNotEqualTo(identity("a.B#c x.Main", "instance field a.B#d").signature());
    }

    @Test
    void buildsThatAreObfuscatedDifferentlyMeetOnceRestored(@TempDir Path folder) throws IOException {
        for (String name : List.of("a", "zq")) {
            Path file = Files.writeString(
                    folder.resolve(name), "x.Cache -> o.%s:\n    x.Main last -> %s\n".formatted(name, name));
            String text = "┬───\n├─ o.N class\n│ ↓ static N.N\n│ ~\n╰→ x.Main instance".replace("N", name);
            assertThat(LeakIdentity.of(
                            Mapping.of(file).restore(LeakCanaryText.parse(text).get(0))))
                    .isEqualTo(identity("!x.Cache#last x.Main", null));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            !x.Cache#last x.Main                                                              | static_field | Cache.last
            !x.Prefs#instance x.Prefs#context x.Main                                          | static_field | Prefs.context
            -!x.Prefs#instance x.Prefs#context x.Main                                         | static_field | Prefs.context
            x.ShopApplication#views java.util.ArrayList#[x] x.Main                            | static_field | ShopApplication.views
            !x.ToastListener#shown -android.widget.Toast#mContext x.Main                      | static_field | ToastListener.shown
            android.os.MessageQueue#mMessages android.os.Message#target x.Main$1#this$0 x.Main | handler      | Message.target
            java.lang.Thread#<Java_Local> x.Main$1#this$0 x.Main                              | thread       | Main$1.this$0
            x.Main$LoadTask#this$0 x.Main                                                     | inner_class  | Main$LoadTask.this$0
            android.os.AsyncTask$3#this$0 x.Load#activity x.Main                              | thread       | Load.activity
            x.Player#listeners java.util.ArrayList#[x] x.Main$1#this$0 x.Main                 | listener     | Player.listeners
            !x.Bus#all java.util.ArrayList#[x] x.CartObserver#view x.Main                     | listener     | Bus.all
            !x.Main#helper x.Main$Helper#this$0 x.Main                                        | inner_class  | Main$Helper.this$0
            x.CartFragment#binding x.CartBinding#root android.view.View                       | other        | CartFragment.binding
            -android.widget.Button#mContext x.Main                                            | other        | GC root: System class
            """)
    void namesThePatternAndTheReferenceToCut(String path, String pattern, String reference) {
        LeakIdentity identity = identity(path, null);
        assertThat(identity.pattern()).hasToString(pattern);
        assertThat(identity.reference()).isEqualTo(reference);
        assertThat(identity.advice()).endsWith(".");
    }

    private static void assertOneGroup(String... paths) {
        assertThat(paths)
                .allSatisfy(path -> assertThat(identity(path, null).signature())
                        .isEqualTo(identity(paths[0], null).signature()));
    }

    private static LeakIdentity identity(String path, String libraryPattern) {
        List<String> parts = List.of(path.split(" ", -1));
        List<LeakTrace.Step> steps = parts.subList(0, parts.size() - 1).stream()
                .map(part -> {
                    String[] names =
                            part.replaceFirst("^-?!?", "").replace('_', ' ').split("#", 2);
                    return new LeakTrace.Step(
                            names[0],
                            CodeNames.simpleName(names[0]),
                            names[1],
                            part.contains("!"),
                            !part.startsWith("-"),
                            null);
                })
                .toList();
        return LeakIdentity.of(
                new LeakTrace("System class", steps, parts.get(parts.size() - 1), "", libraryPattern, null, "", null));
    }
}
