package dev.headroom.perfetto;

import dev.headroom.cli.DumpFile;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapRoot;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofHeap;
import dev.headroom.perfetto.GraphWriter.Form;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes an hprof out as a heap graph, with the same objects, sizes, references and roots, and none of its values. */
public final class HprofAsGraph {
    private final HprofHeap heap;
    private final GraphWriter graph;
    private final Set<String> declared = new HashSet<>();

    private HprofAsGraph(HprofHeap heap, Form form, int packetBytes) {
        this.heap = heap;
        graph = new GraphWriter(form, 7, 1, packetBytes);
    }

    public static byte[] trace(Path hprof, Form form) throws IOException {
        return Traces.of(packets(hprof, form, 400_000));
    }

    static List<byte[]> packets(Path hprof, Form form, int packetBytes) throws IOException {
        var heap = new HprofHeap(DumpFile.open(hprof, DumpFile.MAX_BYTES).bytes(), null);
        List<byte[]> packets = new ArrayList<>();
        if (heap.build() != null) {
            packets.add(Traces.device(heap.build()));
        }
        packets.addAll(new HprofAsGraph(heap, form, packetBytes).write());
        return packets;
    }

    private List<byte[]> write() {
        for (HeapRoot root : heap.roots()) {
            graph.root(root.kind(), idOf(heap.find(root.id())));
        }
        for (int object = 0; object < heap.count(); object++) {
            HprofClass type = heap.type(object);
            declare(type);
            graph.area(heap.area(object));
            if (heap.kind(object) == Heap.Kind.CLASS) {
                graph.classObject(idOf(object), type.name, heap.size(object), statics(type));
            } else {
                graph.object(idOf(object), type.name, heap.size(object), values(object), references(object));
            }
        }
        return graph.packets();
    }

    private void declare(HprofClass type) {
        if (declared.add(type.name)) {
            if (type.superclass() != null) {
                declare(type.superclass());
            }
            graph.type(
                    type.name,
                    type.superclass() == null ? null : type.superclass().name,
                    type.record.instanceSize(),
                    type.declaredFields.stream()
                            .filter(HprofClass.Field::isReference)
                            .map(HprofClass.Field::name)
                            .toArray(String[]::new));
        }
    }

    private Map<String, Long> statics(HprofClass type) {
        Map<String, Long> held = new LinkedHashMap<>();
        type.statics.stream()
                .filter(HprofClass.Field::isReference)
                .forEach(field -> held.put(field.name(), idOf(heap.referenceAt(field.offset()))));
        held.put("java.lang.Class.superClass", idOf(heap.find(type.record.superId())));
        return held;
    }

    private Map<String, Long> values(int object) {
        return switch (heap.type(object).name) {
            case "libcore.util.NativeAllocationRegistry" -> Map.of("size", heap.number(object, "size"));
            case "android.graphics.Bitmap" ->
                Map.of("mWidth", heap.number(object, "mWidth"), "mHeight", heap.number(object, "mHeight"));
            default -> Map.of();
        };
    }

    private long[] references(int object) {
        int idSize = heap.bytes.idSize;
        IntStream offsets = switch (heap.kind(object)) {
            case OBJECT_ARRAY ->
                IntStream.range(0, heap.contentSize(object) / idSize).map(i -> i * idSize);
            case INSTANCE ->
                heap.type(object).fields().stream()
                        .filter(HprofClass.Field::isReference)
                        .mapToInt(HprofClass.Field::offset);
            default -> IntStream.empty();
        };
        return offsets.mapToLong(offset -> idOf(heap.referenceAt(heap.contentStart(object) + offset)))
                .toArray();
    }

    private static long idOf(int object) {
        return object == Heap.NONE ? 0 : 0x2580000 + 3L * object;
    }
}
