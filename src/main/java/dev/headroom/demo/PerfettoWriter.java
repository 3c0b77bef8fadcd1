package dev.headroom.demo;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes a heap graph as a Perfetto trace of one packet. A graph states each object's size and has none of its
 * contents, so a full heap takes a few kilobytes. The numbers are those of the fields in Perfetto's heap_graph.proto.
 */
final class PerfettoWriter {
    private static final String OBJECT = "java.lang.Object";
    private static final int STICKY_CLASS = 5;
    private static final int SMALL_OBJECT_BYTES = 32;

    private final UnknownFieldSet.Builder graph = message().mergeVarintField(1, 1);
    private final Map<String, Integer> typeIds = new HashMap<>();
    private final Map<String, Integer> fieldIds = new LinkedHashMap<>();
    private int lastObjectId;

    /** A class that is not declared extends {@code Object}. */
    void declare(String className, String superclass) {
        int superId = className.equals(OBJECT) ? 0 : typeId(superclass);
        int id = typeIds.size() + 1;
        typeIds.put(className, id);
        add(9, named(id, 3, className).mergeVarintField(5, superId));
    }

    /** Returns the object's id, which a field takes as its value. */
    int object(String className, Map<String, Integer> fields) {
        return withFields(className, className, fields);
    }

    private int array(List<Integer> elements) {
        UnknownFieldSet.Builder array = start(OBJECT + "[]", 12 + 4 * elements.size());
        elements.forEach(element -> array.mergeVarintField(5, element));
        return finish(array);
    }

    int list(List<Integer> elements) {
        return object("java.util.ArrayList", Map.of("elementData", array(elements)));
    }

    /** One object that stands for itself and all that it would hold. */
    int bulky(String className, double bytes) {
        return finish(start(className, (int) bytes));
    }

    /** A class that is a GC root. */
    void statics(String className, Map<String, Integer> fields) {
        int id = withFields("java.lang.Class<" + className + ">", className, fields);
        add(7, message().mergeVarintField(1, id).mergeVarintField(2, STICKY_CLASS));
    }

    byte[] trace(int apiLevel) {
        fieldIds.forEach((name, id) -> add(4, named(id, 2, name)));
        UnknownFieldSet.Builder device = message().mergeVarintField(5, apiLevel);
        UnknownFieldSet.Builder packet = message()
                .mergeVarintField(10, 1)
                .mergeLengthDelimitedField(45, encoded(device))
                .mergeLengthDelimitedField(56, encoded(graph));
        return encoded(message().mergeLengthDelimitedField(1, encoded(packet))).toByteArray();
    }

    private int withFields(String type, String owner, Map<String, Integer> fields) {
        UnknownFieldSet.Builder object = start(type, SMALL_OBJECT_BYTES);
        // In a fixed order, so that the same heap is the same file, which the service then knows again.
        new TreeMap<>(fields)
                .forEach((name, target) -> object.mergeVarintField(
                                4, fieldIds.computeIfAbsent(owner + "." + name, added -> fieldIds.size() + 1))
                        .mergeVarintField(5, target));
        return finish(object);
    }

    private UnknownFieldSet.Builder start(String type, int bytes) {
        return message().mergeVarintField(2, typeId(type)).mergeVarintField(3, bytes);
    }

    private int finish(UnknownFieldSet.Builder object) {
        lastObjectId += 8;
        add(2, object.mergeVarintField(1, lastObjectId));
        return lastObjectId;
    }

    private int typeId(String className) {
        if (!typeIds.containsKey(className)) {
            declare(className, OBJECT);
        }
        return typeIds.getOrDefault(className, 0);
    }

    private void add(int field, UnknownFieldSet.Builder part) {
        graph.mergeLengthDelimitedField(field, encoded(part));
    }

    private static UnknownFieldSet.Builder named(int id, int nameField, String name) {
        return message().mergeVarintField(1, id).mergeLengthDelimitedField(nameField, ByteString.copyFromUtf8(name));
    }

    private static UnknownFieldSet.Builder message() {
        return UnknownFieldSet.newBuilder();
    }

    private static ByteString encoded(UnknownFieldSet.Builder message) {
        return message.build().toByteString();
    }
}
