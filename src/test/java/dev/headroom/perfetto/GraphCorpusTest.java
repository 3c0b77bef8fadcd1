package dev.headroom.perfetto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.Dominators;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.GraphBuilder;
import dev.headroom.heap.Heap;
import dev.headroom.heap.NativeSizes;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.perfetto.GraphWriter.Form;
import dev.headroom.shark.IgnoredReferences;
import dev.headroom.testing.Corpus;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Perfetto's own test graphs with its expected tables, and real hprofs written out as graphs, from the folder that
 * {@code headroom.test.corpus} names.
 */
class GraphCorpusTest {
    private static final String NULL = "[NULL]";

    private final Path corpus = Corpus.folder();
    private final Path graphs = corpus.resolve("heap-graphs/perfetto");

    @TestFactory
    Stream<DynamicTest> matchesPerfettosTables() throws IOException {
        return Files.readAllLines(graphs.resolve("expected/INDEX.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t"))
                .map(row -> DynamicTest.dynamicTest(row[0], () -> compare(row[0], graphs.resolve(row[1]))));
    }

    @Test
    void readsTheGraphsThatHaveNoTable() throws IOException {
        assertThat(TestAnalyses.analyze(graphs.resolve("heap_graph_huge_size.pftrace"))
                        .reachableBytes())
                .isEqualTo(3_000_000_036L);
        assertThat(TestAnalyses.analyze(graphs.resolve("metrics_heap_graph.pftrace"))
                        .reachableBytes())
                .isEqualTo(352);
        assertThat(TestAnalyses.analyze(graphs.resolve("metrics_heap_graph_closest_proc.pftrace"))
                        .notes())
                .anyMatch(note -> note.contains("proc1") && note.contains("proc2"));
    }

    @TestFactory
    Stream<DynamicTest> anHprofAsAGraphHasTheSameRetainersAndLeaks() throws IOException {
        try (Stream<Path> files = Files.list(corpus.resolve("heap-dumps"))) {
            return files.filter(file -> file.toString().contains(".hprof")).toList().stream()
                    .map(hprof -> DynamicTest.dynamicTest(hprof.getFileName().toString(), () -> {
                        DumpAnalysis expected = TestAnalyses.analyze(hprof);

                        DumpAnalysis analysis = TestAnalyses.analyze(HprofAsGraph.trace(hprof, Form.ANDROID_13));

                        assertThat(analysis.classes()).isEqualTo(expected.classes());
                        assertThat(retainers(analysis)).isEqualTo(retainers(expected));
                        // A graph does not say whose a local variable is, so what one shares with a field is the
                        // field's.
                        for (int i = 0; i < expected.retainers().size(); i++) {
                            assertThat(analysis.retainers().get(i).retainedBytes())
                                    .isCloseTo(expected.retainers().get(i).retainedBytes(), withinPercentage(1));
                        }
                        assertThat(leaks(analysis)).containsExactlyInAnyOrderElementsOf(leaks(expected));
                    }));
        }
    }

    private static List<String> retainers(DumpAnalysis analysis) {
        return analysis.retainers().stream()
                .map(retainer -> words(retainer.className(), retainer.heldBy(), retainer.count(), retainer.signature()))
                .toList();
    }

    private static List<String> leaks(DumpAnalysis analysis) {
        return analysis.leaks().stream()
                .map(leak -> words(leak.leakCanarySignature(), leak.leakingClass(), leak.count(), leak.retainedBytes()))
                .toList();
    }

    /** Perfetto has a query for each table. What Headroom should say follows from the table's columns. */
    private void compare(String table, Path trace) throws IOException {
        List<Map<String, String>> rows = rows(table);
        Map<String, String> first = rows.get(0);
        var graph = new Analysed(trace, 1);
        if (first.containsKey("reachable")) {
            List<String> objects = new ArrayList<>(graph.objects());
            if (table.contains("interleaved")) {
                objects.addAll(new Analysed(trace, 2).objects());
            }
            assertThat(objects)
                    .isEqualTo(rows.stream()
                            .map(row -> words(clear(row, "type_name"), row.get("self_size"), row.get("reachable")))
                            .toList());
        } else if (first.containsKey("owner_id")) {
            assertThat(graph.references())
                    .isEqualTo(rows.stream()
                            .filter(row -> !row.get("owned_id").equals(NULL))
                            .map(row -> words(row.get("owner_id"), row.get("owned_id"), clear(row, "field_name")))
                            .toList());
        } else if (first.containsKey("idom_id")) {
            for (Map<String, String> row : rows) {
                assertThat(graph.retained(row.get("type_name")))
                        .isEqualTo(words(row.get("dominated_obj_count"), row.get("dominated_size_bytes")));
            }
        } else if (first.containsKey("superclass_name")) {
            assertThat(graph.heap.classes())
                    .map(type -> words(type.name, type.superclass() == null ? NULL : type.superclass().name))
                    .isEqualTo(rows.stream()
                            .filter(row -> !row.get("name").contains("<"))
                            .map(row -> words(row.get("name"), row.get("superclass_name")))
                            .toList());
        } else {
            compareTotals(table, rows, graph, TestAnalyses.analyze(trace));
        }
    }

    private static void compareTotals(
            String table, List<Map<String, String>> rows, Analysed graph, DumpAnalysis analysis) {
        Map<String, String> first = rows.get(0);
        if (first.containsKey("total_heap_size")) {
            assertThat(words(analysis.objects(), analysis.heapBytes(), analysis.reachableBytes()))
                    .isEqualTo(words(
                            first.get("total_obj_count"),
                            first.get("total_heap_size"),
                            first.get("reachable_heap_size")));
            assertThat(String.join("", analysis.notes()).contains(first.get("oome_failing_allocation_size") + " bytes"))
                    .isEqualTo(table.endsWith("oome"));
        } else if (table.contains("native_size")) {
            String bytes = first.getOrDefault("native_size", first.get("size"));
            assertThat(analysis.bitmaps().nativeBytes()).hasToString(bytes);
            assertThat(graph.retained("android.os.BinderProxy")).isEqualTo("1 17");
        } else if (first.containsKey("obj_count")) {
            assertThat(analysis.classes())
                    .map(total -> words(total.className(), total.count(), total.bytes()))
                    .containsExactlyInAnyOrderElementsOf(rows.stream()
                            .map(row -> words(row.get("type_name"), row.get("obj_count"), row.get("size_bytes")))
                            .toList());
        } else if (first.containsKey("parent_of_child")) {
            assertThat(analysis.retainers().get(0).path().steps().get(0).className())
                    .isEqualTo(first.get("parent_of_child"));
        } else if (table.endsWith("focused")) {
            // The query shows only the left branch, so below the root its sums are whole.
            Map<String, String> branch = rows.get(1);
            assertThat(graph.retained(branch.get("name")))
                    .isEqualTo(words(branch.get("cumulative_count"), branch.get("cumulative_size")));
        } else if (first.containsKey("name")) {
            assertThat(analysis.reachableBytes())
                    .isEqualTo(rows.stream()
                            .mapToLong(row -> Long.parseLong(row.getOrDefault("self_size", row.get("size"))))
                            .sum());
        } else {
            // The one table that is about Perfetto's own storage: three references come before the fourth object's.
            assertThat(graph.references()).element(2).asString().startsWith(first.get("reference_set_id") + " ");
        }
    }

    private static String clear(Map<String, String> row, String column) {
        String restored = row.get("deobfuscated_" + column);
        return restored.equals(NULL) ? row.get(column) : restored;
    }

    private List<Map<String, String>> rows(String table) throws IOException {
        List<String[]> lines = Files.readAllLines(graphs.resolve("expected/" + table + ".csv")).stream()
                .filter(line -> !line.isBlank())
                .map(line -> line.replace("\"", "").split(","))
                .toList();
        List<Map<String, String>> rows = new ArrayList<>();
        for (String[] cells : lines.subList(1, lines.size())) {
            Map<String, String> row = new HashMap<>();
            IntStream.range(0, cells.length).forEach(column -> row.put(lines.get(0)[column], cells[column]));
            rows.add(row);
        }
        return rows;
    }

    private static String words(Object... values) {
        return String.join(" ", Stream.of(values).map(String::valueOf).toList());
    }

    /** A graph with its dominators, object by object. */
    private static final class Analysed {
        final PerfettoHeap heap;
        private final RetainedSizes retained;
        private final DepthFirstOrder order;

        Analysed(Path trace, int number) throws IOException {
            heap = new PerfettoTrace(ByteBuffer.wrap(Files.readAllBytes(trace)), 1 << 20).heap(number, null);
            order = new DepthFirstOrder(GraphBuilder.build(heap, new IgnoredReferences()));
            retained = new RetainedSizes(heap, order, Dominators.of(order), new NativeSizes(heap));
        }

        List<String> objects() {
            return IntStream.range(0, heap.count())
                    .mapToObj(object -> {
                        String name = heap.type(object).name;
                        return words(
                                heap.kind(object) == Heap.Kind.CLASS ? "java.lang.Class<" + name + ">" : name,
                                heap.size(object),
                                retained.isReachable(object) ? 1 : 0);
                    })
                    .toList();
        }

        List<String> references() {
            List<String> references = new ArrayList<>();
            for (int object = 0; object < heap.count(); object++) {
                for (int i = heap.objects.start(object); i < heap.objects.end(object); i++) {
                    GraphField field = heap.fields.get(heap.objects.field(i));
                    references.add(words(object, heap.objects.target(i), field.owner() + "." + field.name()));
                }
            }
            return references;
        }

        /** The objects and bytes that the class's first instance retains. */
        String retained(String className) {
            int object = heap.instances(type -> type.name.equals(className))[0];
            return words(retained.objects(object), retained.bytes(object));
        }
    }
}
