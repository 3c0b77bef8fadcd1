package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Holds a secret in each kind of place, dumps its heap and uploads that, for {@link ChildJvmTest}. The secrets are made
 * by turning words into capitals, so that each is only where it was planted.
 */
final class SecretsApp {
    static final List<Object> HELD = new ArrayList<>();
    static long staticField;

    static class Parent {
        long inherited = number("inheritd");
    }

    static final class Child extends Parent {
        long own = number("ownfield");
    }

    private SecretsApp() {}

    static void dumpAndUpload(File dump) throws IOException {
        staticField = number("staticfd");
        HELD.addAll(List.of(
                "a literal",
                upper("a built string"),
                upper("bytes of a key").getBytes(UTF_8),
                upper("pin code").toCharArray(),
                upper("€€ wide text €€"),
                new Thread(upper("thread of a user")),
                number("boxedlon"),
                Double.longBitsToDouble(number("boxeddbl")),
                new Child(),
                new long[] {number("longarry")}));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(dump.getPath(), true);
        Headroom.uploadHeapDump(dump);
    }

    private static String upper(String text) {
        return text.toUpperCase(Locale.ROOT);
    }

    private static long number(String eightLetters) {
        return ByteBuffer.wrap(upper(eightLetters).getBytes(UTF_8)).getLong();
    }
}
