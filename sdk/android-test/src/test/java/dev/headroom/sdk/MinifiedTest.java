package dev.headroom.sdk;

import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import android.app.Application;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import tools.jackson.databind.JsonNode;

/** The SDK's jar, shrunk, optimised and obfuscated into an app with no rules for it but those that it carries. */
@RunWith(RobolectricTestRunner.class)
public class MinifiedTest {
    private static final Path JAR = Path.of("target/minified.jar");
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** The libraries are those of a phone, without JMX. ProGuard fails on any warning. */
    private static final String APPS_RULES = """
            -injars '%1$s'
            -injars test-classes(**/MinifiedApp*.class)
            -outjars minified.jar
            -libraryjars '%2$s'(android/*,android/app/*,android/content/**,android/net/*,android/os/*,android/util/*,android/view/**)
            -libraryjars <java.home>/jmods/java.base.jmod(!**.jar;java/**)
            -libraryjars <java.home>/jmods/java.logging.jmod(!**.jar;java/**)
            -keep public class dev.headroom.sdk.MinifiedApp* { public *; }
            -optimizationpasses 2
            -printseeds kept.txt
            -allowaccessmodification
            -repackageclasses minified
            -include 'jar:%3$s!/META-INF/proguard/headroom.pro'
            """;

    private static boolean minified;

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private final LoopbackServer server = new LoopbackServer();

    @After
    public void closeTheServer() {
        server.close();
    }

    @Test
    public void itsAndroidLayerWorks() throws Exception {
        SimulatedPhone phone = new SimulatedPhone(server.url(), LoopbackServer.KEY);
        ProcessShadows.CURRENT.set(phone.fork("", IMPORTANCE_SERVICE));
        try (MinifiedLoader loader = new MinifiedLoader()) {
            Class<?> app = loader.app();
            app.getMethod("start", Application.class, String.class).invoke(null, phone.app, server.url());
            Robolectric.buildActivity(AndroidLayerTest.Feed.class)
                    .create()
                    .start()
                    .resume();
            assertThat(app.getMethod("flushAndStop").invoke(null)).isEqualTo(true);
        } finally {
            phone.switchOff();
        }

        JsonNode batch = server.batches().get(0);
        assertThat(batch.at("/app/build").asString()).isEqualTo("84100");
        assertThat(batch.at("/session/attributes/minified").asString()).isEqualTo("yes");
        assertThat(server.events("heapSnapshots")).anySatisfy(snapshot -> {
            assertThat(snapshot.get("state").asString()).isEqualTo("foreground");
            assertThat(snapshot.path("screen").asString("")).isEqualTo("Feed");
        });
    }

    @Test
    public void itsReserveStillMakesRoomForAStackTrace() throws Exception {
        String spool = folder.newFolder().getPath();
        java(1, "-Xmx32m", "-cp", minifiedJar().toString(), MinifiedApp.class.getName(), server.url(), spool);
        // On a slow machine the OOM may not have left in time.
        HeadroomOptions options = new HeadroomOptions(server.url(), LoopbackServer.KEY).folder(new File(spool));
        Sender.ofBatches(new Session(options, new DesktopPlatform(options.appVersion("1")), new Attributes()), () -> {})
                .run();

        assertThat(server.events("ooms").get(0).path("stackTrace").asString("")).contains("OutOfMemoryError");
        // ProGuard spares a volatile field anyway. For R8 it matters that a rule names it.
        assertThat(Path.of("target/kept.txt"))
                .content()
                .contains("CrashHandler: byte[] reserve", "PlainCapture: byte[] reserve");
    }

    private Path minifiedJar() throws Exception {
        if (!minified) {
            Files.deleteIfExists(JAR);
            Path sdk = onClassPath("headroom-sdk.jar");
            String rules = APPS_RULES.formatted(sdk, onClassPath("android-all-"), sdk.toUri());
            Path file = Files.writeString(Path.of("target/app.pro"), rules);
            java(0, "-cp", CLASS_PATH, "proguard.ProGuard", "@" + file);
            minified = true;
        }
        return JAR;
    }

    private static Path onClassPath(String name) {
        return Stream.of(CLASS_PATH.split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(path -> path.getFileName().toString().startsWith(name))
                .findFirst()
                .orElseThrow();
    }

    private void java(int expectedExitCode, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(arguments));
        File output = folder.newFile();
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output)
                .start();
        try {
            assertThat(child.waitFor(5, TimeUnit.MINUTES)).isTrue();
            assertThat(child.exitValue()).as(Files.readString(output.toPath())).isEqualTo(expectedExitCode);
        } finally {
            child.destroyForcibly();
        }
    }

    /** Takes Android from Robolectric, and the app from the minified jar rather than from the tests' own classes. */
    private final class MinifiedLoader extends URLClassLoader {
        MinifiedLoader() throws Exception {
            super(new URL[] {minifiedJar().toUri().toURL()}, Application.class.getClassLoader());
        }

        Class<?> app() throws ClassNotFoundException {
            return findClass(MinifiedApp.OnAndroid.class.getName());
        }
    }
}
