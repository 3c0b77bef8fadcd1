package dev.headroom.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.dumps.TestDumps;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.hprof.TrimmedDumps;
import dev.headroom.perfetto.GraphWriter;
import dev.headroom.perfetto.HprofAsGraph;
import dev.headroom.perfetto.LeakyApp;
import dev.headroom.perfetto.Traces;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadPageTest extends InBrowser {
    private static final String LOG = """
            01-02 10:00:00.000   812   820 I com.example: Alloc concurrent copying GC freed 3073(270KB) AllocSpace objects, 5(5MB) LOS objects, 30% free, 140MB/190MB, paused 1.250ms,80us total 117ms
            01-02 10:00:05.000   812   812 E AndroidRuntime: FATAL EXCEPTION: main
            01-02 10:00:05.000   812   812 E AndroidRuntime: Process: com.example, PID: 812
            01-02 10:00:05.000   812   812 E AndroidRuntime: java.lang.OutOfMemoryError: <b>Java heap space</b>
            """;

    @TempDir
    Path folder;

    private TestApp app;

    @BeforeEach
    void openThePage() {
        app = server.newApp();
        open(app, "upload");
    }

    @Test
    void aDroppedLogBecomesASummaryAndASession() throws IOException {
        Path log = Files.writeString(folder.resolve("crash log.txt"), LOG);
        browser.find("[name=limit]").sendKeys("192");

        browser.drop(log);
        browser.awaitText("Read crash log.txt");
        assertThat(browser.text())
                .contains("com.example, pid 812", "longest 117 ms", "192 MiB", "<b>Java heap space</b>");
        assertThat(browser.has("canvas")).isTrue();

        browser.drop(log);
        browser.awaitText("It was stored already");
        browser.follow("Open as a session");
        assertThat(browser.text()).contains("Logcat", "at 5s");

        browser.leave(() -> browser.driver.navigate().back());
        assertThat(browser.text()).contains("Read crash log.txt", "longest 117 ms");
    }

    @Test
    void aBareStackIsNotSaidToBeCaughtOrFreeOfCollections() throws IOException {
        choose(Files.writeString(
                folder.resolve("stack"), "java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n"));
        browser.awaitText("Read stack");

        assertThat(browser.text()).contains("No crash in the log").doesNotContain("Caught", "Collections");
    }

    @Test
    void aDumpOfAnyNameIsAnalysedAndJoinsItsClass() {
        Path file = folder.resolve("heap");
        try (var dump = new AndroidDump(file, 34)) {
            long activity = dump.destroyedActivity(dump.bytes(2 << 20));
            dump.watch(activity, "destroyed");
            dump.statics("com.example.Holder", Map.of("last", activity));
        }
        browser.find("[name=appVersion]").sendKeys("3.1");
        browser.find("[name=limit]").sendKeys("16");

        browser.leave(() -> choose(file));

        assertThat(browser.text()).contains("FeedActivity", "What fills the heap", "13% of the limit", "3.1");
        assertThat(browser.texts(".trace mark")).containsExactly("last");
        assertThat(browser.texts(".row small")).contains("1 object · static Holder.last");
        browser.follow("This leak across the fleet");
        assertThat(browser.text()).contains("FeedActivity is held by Holder.last");
        browser.follow("Heap dumps");
        assertThat(browser.text()).contains("16M", "Means over 1 dump", "Done");
    }

    @Test
    void everyFormatIsKnownByItsContent() throws IOException {
        Path hprof = LeakyApp.write(
                folder, leaky -> leaky.dump.statics("com.example.Holder", Map.of("last", leaky.destroyedActivity())));
        byte[] graph = HprofAsGraph.trace(hprof, GraphWriter.Form.ANDROID_13);
        byte[] plain = TestDumps.leaking(100_000);
        List<Map.Entry<String, byte[]>> files = List.of(
                Map.entry("Tailor", TrimmedDumps.deflated(TrimmedDumps.tailor(plain))),
                Map.entry("KOOM", Api.gzip(TrimmedDumps.koom(plain))),
                Map.entry("Perfetto", graph),
                Map.entry("Perfetto", Traces.zip(ZipEntry.DEFLATED, graph)));

        for (Map.Entry<String, byte[]> format : files) {
            Path file = Files.write(Files.createTempFile(folder, "dump", ""), format.getValue());
            open(app, "upload");
            browser.leave(() -> choose(file));
            assertThat(browser.text()).contains(format.getKey(), "Activity");
        }
    }

    @Test
    void aFileThatCannotBeReadSaysWhy() throws IOException {
        choose(Files.createFile(folder.resolve("empty.hprof")));
        browser.awaitText("empty.hprof: The file is empty");

        choose(Files.writeString(folder.resolve("cut.hprof"), "JAVA PROFILE 1.0.3\0\0\0\0\4"));
        browser.awaitText("This dump could not be analysed");
        assertThat(browser.text())
                .contains(app.get("heap-dumps").at("/dumps/0/error").asString());
    }

    @Test
    void aMappingIsKnownByItsContentAndAsksForItsVersion() throws IOException {
        byte[] mapping = "com.example.Cart -> a.b:\n    int count -> a\n".getBytes(UTF_8);
        choose(Files.write(folder.resolve("names.gz"), Api.gzip(mapping)));
        browser.awaitText("This is an R8 mapping");

        browser.find("[name=appVersion]").sendKeys("3.1");
        browser.press("Try again");

        browser.awaitText("as the mapping of version 3.1: 1 class");
        assertThat(app.get("mappings").at("/mappings/0/version").asString()).isEqualTo("3.1");
    }

    @Test
    void slowUploadsQueueOutliveThePageAndCanBeCancelled() throws IOException {
        network.stallUploads();
        choose(Files.writeString(folder.resolve("first.txt"), LOG.replace("812", "900")));
        browser.awaitText("Sending first.txt: 25% of ");
        choose(Files.writeString(folder.resolve("log.hprof"), LOG));
        browser.awaitText("log.hprof waits for its turn");
        browser.find(".upload:last-child button").click();
        browser.awaitText("first.txt: The upload was cancelled");

        browser.follow("Leaks");
        browser.await("the notice", () -> browser.texts(".upload-notice").contains("Sending log.hprof: 25%"));
        network.mend();
        browser.await("the good news", () -> browser.texts(".upload-notice").contains("log.hprof is uploaded"));

        browser.follow("log.hprof is uploaded");
        assertThat(browser.text()).contains("com.example, pid 812");
        assertThat(app.get("sessions?origin=logcat").get("sessions")).hasSize(1);
    }

    @Test
    void theListOfDumpsFollowsAnAnalysis() {
        String id = TestDumps.upload(app, "appVersion=1.0&growthLimitBytes=268435456", TestDumps.leaking(1000));
        TestDumps.done(app, id);
        // The page is told that it is still going on, however quick the analysis was.
        browser.run("""
                const real = fetch;
                window.finish = () => (window.fetch = real);
                window.fetch = async (url, options) =>
                  new Response((await (await real(url, options)).text()).replace('"status":"done"', '"status":"analysing"'));""");
        try {
            browser.follow("Heap dumps");
            assertThat(browser.texts("td .badge")).containsExactly("Analysing");
        } finally {
            browser.run("finish()");
        }

        browser.await("the new status", () -> browser.texts("td .badge").contains("Done"));
    }

    private void choose(Path file) {
        browser.find("[type=file]").sendKeys(file.toString());
    }
}
