package dev.headroom.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.advice.LeakAdvice;
import dev.headroom.advice.ShortPath;
import dev.headroom.art.AppCode;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.LeakTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Paths are written as {@link ShortPath} reads them. */
class LeakSignatureTest {
    private static final String QUEUE = "android.os.MessageQueue#mMessages ";
    private static final String POSTED = "android.os.Message#callback ";

    /** A quadratic pattern would hang on these names, which are far past what any door takes. */
    @Test
    @Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noPatternHangsOnAHugeName() {
        Map.of("android.util.", "Map", "java.util.concurrent.", "Executor", "java.lang.", "[]", "this$", "1")
                .forEach((start, piece) -> {
                    // No dot of a pattern matches the line separator, so each fails only at the very end.
                    String name = start + piece.repeat(200_000) + ".X\u2028";
                    var step = new LeakTrace.Step(name, "X", name, false, true, name);
                    var trace = new LeakTrace(null, List.of(step), name, "", null, null, "", null);

                    assertThat(LeakSignature.of(trace)).hasSize(16);
                    assertThat(LeakAdvice.of(trace, AppCode.UNKNOWN).cure()).isNotEmpty();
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
                        .map(path -> signature(path, null)))
                .doesNotHaveDuplicates()
                .allMatch(signature -> signature.matches("[0-9a-f]{16}"));
    }

    @Test
    void aLibraryLeakIsOneGroupWhateverItHolds() {
        String signature = signature("a.B#c x.Main", "instance field a.B#c");
        assertThat(signature).isEqualTo(signature("a.B#c a.D#e x.Settings", "instance field a.B#c"));
        assertThat(signature).isNotEqualTo(signature("a.B#c x.Main", "instance field a.B#d"));
    }

    @Test
    void buildsThatAreObfuscatedDifferentlyMeetOnceRestored(@TempDir Path folder) throws IOException {
        for (String name : List.of("a", "zq")) {
            Path file = Files.writeString(
                    folder.resolve(name), "x.Cache -> o.%s:\n    x.Main last -> %s\n".formatted(name, name));
            String text = "┬───\n├─ o.N class\n│ ↓ static N.N\n│ ~\n╰→ x.Main instance".replace("N", name);
            assertThat(LeakSignature.of(
                            Mapping.of(file).restore(LeakCanaryText.parse(text).get(0))))
                    .isEqualTo(signature("!x.Cache#last x.Main", null));
        }
    }

    private static void assertOneGroup(String... paths) {
        assertThat(paths).allSatisfy(path -> assertThat(signature(path, null)).isEqualTo(signature(paths[0], null)));
    }

    private static String signature(String path, String libraryPattern) {
        return LeakSignature.of(ShortPath.trace(path, libraryPattern));
    }
}
