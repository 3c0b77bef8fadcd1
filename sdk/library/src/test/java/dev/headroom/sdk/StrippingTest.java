package dev.headroom.sdk;

import static dev.headroom.sdk.TestHprof.BYTE;
import static dev.headroom.sdk.TestHprof.CHAR;
import static dev.headroom.sdk.TestHprof.INT;
import static dev.headroom.sdk.TestHprof.REFERENCE;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.sdk.TestHprof.DumpedClass;
import dev.headroom.sdk.TestHprof.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Simulated dumps. Real ones are in {@link ChildJvmTest}, and in the server's {@code StrippedDumpsIT}. */
class StrippingTest {
    @Property(tries = 200, seed = "1")
    void blanksEveryValueAndNothingElseInAnyOrderAndPacking(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        TestHprof dump = randomDump(random);
        byte[] whole = dump.whole();
        byte[] packed = List.of(whole, gzip(whole), TestGraph.zipped(whole)).get(random.nextInt(3));

        assertThat(strip(packed)).isEqualTo(dump.stripped());
        assertThat(strip(dump.stripped())).as("stripped again").isEqualTo(dump.stripped());
    }

    @Property(tries = 200, seed = "2")
    void refusesADumpThatIsCutOffAnywhere(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        byte[] whole = randomDump(random).whole();
        byte[] packed = List.of(whole, gzip(whole), TestGraph.zipped(whole)).get(random.nextInt(3));

        assertRefused(Arrays.copyOf(packed, random.nextInt(packed.length)));
    }

    @Property(tries = 300, seed = "3")
    void damageEndsInACopyOrARefusal(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] file =
                random.nextInt(4) == 0 ? TestGraph.of(1, 1) : randomDump(random).whole();
        for (int i = 0; i < 3; i++) {
            file[random.nextInt(Math.min(file.length, 3_000))] = (byte) random.nextInt();
        }

        assertThat(catchThrowable(() -> strip(file))).matches(e -> e == null || e instanceof Unstrippable);
    }

    @Example
    void keepsListedFieldsOnlyInTheClassThatDeclaresThem() throws IOException {
        TestHprof dump = new TestHprof(4, new Random(1));
        DumpedClass activity =
                dump.type("android.app.Activity", null, List.of(), List.of(kept("mDestroyed"), lost("mIdent")));
        dump.instance(dump.type("com.example.Feed", activity, List.of(), List.of(lost("mDestroyed"), lost("size"))));
        dump.instance(dump.type("com/bumptech/glide/util/LruCache", null, List.of(), List.of(kept("maxSize"))));
        dump.instance(dump.type("java/lang/String", null, List.of(), List.of(kept("count"), lost("hash"))));
        dump.instance(dump.type("java.lang.Integer", null, List.of(), List.of(lost("value"))));
        dump.type("android.os.Build$VERSION", null, List.of(kept("SDK_INT"), lost("PREVIEW_SDK_INT")), List.of());

        assertThat(strip(dump.whole())).isEqualTo(dump.stripped());
    }

    @Example
    void keepsAListedWordOnlyWhereItIsTheWholeText() throws IOException {
        TestHprof dump = new TestHprof(4, new Random(1));
        for (String word : List.of("main", "DESTROYED", "Acme", "main street 7", "Acm", "MAIN", "")) {
            boolean listed = List.of("main", "DESTROYED", "Acme").contains(word);
            dump.array(BYTE, word.getBytes(UTF_8), listed);
            dump.array(CHAR, word.getBytes(UTF_16BE), listed);
        }
        dump.array(INT, "main".getBytes(UTF_8), false);

        assertThat(strip(dump.whole())).isEqualTo(dump.stripped());
    }

    @Example
    void blanksAllOfAnInstanceWhoseClassIsMissingOrDoesNotFit() throws IOException {
        TestHprof dump = new TestHprof(4, new Random(1));
        DumpedClass holder =
                dump.type("com.example.Holder", null, List.of(), List.of(new Field("held", REFERENCE, true)));
        dump.instance(new DumpedClass(holder.id(), List.of(lost("first"), lost("second"))));
        dump.instance(new DumpedClass(5, List.of(lost("first"))));

        assertThat(strip(dump.whole())).isEqualTo(dump.stripped());
    }

    @Example
    void refusesAClassThatExtendsItself() {
        TestHprof dump = new TestHprof(4, new Random(1));
        long first = dump.type("First", null, List.of(), List.of()).id();
        dump.type("Second", new DumpedClass(first + 2, List.of()), List.of(), List.of());

        assertRefused(dump.whole());
    }

    @Example
    void aGraphGoesAsItIsAndTellsItsOrigin() throws IOException {
        byte[] graph = TestGraph.of(4711, 1_800_000_000_000L);
        assertThat(strip(graph)).isEqualTo(graph);
        assertThat(strip(TestGraph.zipped(graph))).isEqualTo(graph);

        Path file = Files.write(Path.of("target/origin.pftrace"), graph);
        GraphOrigin origin = DumpFiles.originOfGraph(file.toFile());
        assertThat(origin.pid).isEqualTo(4711);
        assertThat(origin.wallMillis).isEqualTo(1_800_000_000_000L);
    }

    @Example
    void nothingElsePassesForAGraph() {
        byte[] graph = TestGraph.of(1, 1);
        assertRefused(Arrays.copyOf(graph, graph.length - 1));
        assertRefused("\nmy diary".getBytes(UTF_8));
        assertRefused("JAVA PROFILE 6.0.1 is Tailor's".getBytes(UTF_8));
        // A trace of logcat alone.
        assertRefused(TestGraph.message(1, TestGraph.message(39, TestHprof.SECRET.getBytes(UTF_8))));
    }

    private static TestHprof randomDump(Random random) {
        TestHprof dump = new TestHprof(random.nextBoolean() ? 4 : 8, random);
        dump.rootsAndASpace();
        dump.recordsThatAreDropped(TestHprof.SECRET);
        List<DumpedClass> types = new ArrayList<>();
        for (int i = random.nextInt(1, 9); i > 0; i--) {
            DumpedClass parent = types.isEmpty() ? null : types.get(random.nextInt(types.size()));
            types.add(dump.type("Type" + i, parent, randomFields(random), randomFields(random)));
        }
        for (int i = random.nextInt(20); i > 0; i--) {
            dump.instance(types.get(random.nextInt(types.size())));
            dump.objectArray(random.nextInt(4));
            int type = random.nextInt(4, 12);
            // Now and then one that is longer than the stripper's buffer.
            byte[] content = new byte[dump.size(type) * random.nextInt(random.nextInt(20) == 0 ? 20_000 : 9)];
            random.nextBytes(content);
            dump.array(type, content, false);
        }
        Collections.shuffle(dump.heapRecords, random);
        return dump;
    }

    private static List<Field> randomFields(Random random) {
        return Stream.generate(() -> new Field(
                        random.nextBoolean() ? "size" : "field" + random.nextInt(9),
                        random.nextBoolean() ? REFERENCE : random.nextInt(4, 12),
                        false))
                .limit(random.nextInt(5))
                .toList();
    }

    private static Field kept(String name) {
        return new Field(name, INT, true);
    }

    private static Field lost(String name) {
        return new Field(name, INT, false);
    }

    private static void assertRefused(byte[] content) {
        assertThatExceptionOfType(Unstrippable.class).isThrownBy(() -> strip(content));
    }

    private static byte[] strip(byte[] content) throws IOException {
        Path file = Files.write(Files.createTempFile(Path.of("target"), "", ".hprof"), content);
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            DumpFiles.strip(file.toFile(), out, new Allowlist(List.of("Acme")));
            return out.toByteArray();
        } finally {
            Files.delete(file);
        }
    }

    static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(content);
        }
        return packed.toByteArray();
    }
}
