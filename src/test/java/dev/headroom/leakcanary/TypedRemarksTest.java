package dev.headroom.leakcanary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.telemetry.LeakTrace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedRemarksTest {
    /** An @ stands where somebody may type. */
    private static final String TRACE = """
            Leak pattern: static field org.sample.Bus#all@
            ┬───
            │ GC Root: System class
            │
            ├─ java.lang.Thread thread@
            │    ↓ Thread.<Java Local>@
            ├─ org.sample.Bus class@
            │    ↓ static Bus.all@
            │                 ~~~@
            ├─ java.lang.Object[] array@
            │    ↓ Object[0]@
            │            ~~~@
            ├─ org.sample.notes.
            │  Editor$1 instance@
            │    Anonymous class implementing java.lang.Runnable@
            │    ↓ Editor$1.this$0@
            │               ~~~~~~@
            ╰→ org.sample.notes.Editor instance@
                 Leaking: YES
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                " <-- this one",
                "   // see Bus.java, line [12]",
                " (ours)",
                " is the old instance",
                " ← a singleton class",
                " should be gone.",
                "<--- here",
                "//here",
                "（这里）"
            })
    void aRemarkIsNoPartOfAnyName(String remark) {
        String withoutTypes = TRACE.replaceAll(" (thread|class|array|instance)@", "@");

        assertThat(path(TRACE.replace("@", remark))).isEqualTo(path(TRACE.replace("@", "")));
        assertThat(path(withoutTypes.replace("@", remark))).isEqualTo(path(withoutTypes.replace("@", "")));
    }

    @Test
    void aHiddenPackageIsNoRemark() {
        LeakTrace path = path(TRACE.replace("@", "").replace("org.sample.notes.Editor ", "<my app>.Editor "));

        assertThat(path.leakingClass()).isEqualTo("<my app>.Editor");
    }

    @Test
    void aNameThatAnEditorMadeALinkOfIsStillTheName() {
        String plain = TRACE.replace("@", "");

        assertThat(path(plain.replace("─ org.sample.Bus", "─ [org.sample.Bus](http://org.sample.bus/)")))
                .isEqualTo(path(plain));
    }

    private static LeakTrace path(String text) {
        return LeakCanaryText.parse(text).get(0).barePath();
    }
}
