package dev.headroom.perfetto;

import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapRoot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a simulated heap graph the way ART does: in packets, with the fields' names last. */
public final class GraphWriter {
    /** The forms that ART has written. Each has all that the one before has gained. */
    public enum Form {
        /** Whole ids, and a size and field ids on every object. Here its lists are not packed. */
        ANDROID_11,
        /** Deltas, bases, superclasses, and sizes and fields on types. */
        ANDROID_12,
        /** Native sizes. */
        ANDROID_13,
        /** The zygote's and boot image's objects are marked, and bitmaps have their dimensions. */
        LATEST;

        boolean since(Form form) {
            return compareTo(form) >= 0;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Type(long id, int bytes, long[] layout) {}

    private static final List<String> ROOT_KINDS = List.of(("UNKNOWN JNI_GLOBAL JNI_LOCAL JAVA_FRAME NATIVE_STACK"
                    + " STICKY_CLASS THREAD_BLOCK MONITOR_USED THREAD_OBJECT INTERNED_STRING FINALIZING DEBUGGER"
                    + " REFERENCE_CLEANUP VM_INTERNAL JNI_MONITOR")
            .split(" "));

    private final Form form;
    private final int pid;
    private final long timestamp;
    private final int packetBytes;
    private final List<byte[]> packets = new ArrayList<>();
    private final Map<String, Type> types = new HashMap<>();
    private final Map<String, Long> fieldIds = new LinkedHashMap<>();
    private Proto part = new Proto();
    private long lastTypeId;
    private long lastObjectId;
    private Heap.Area area = Heap.Area.APP;
    private Heap.Area statedArea;

    /** The process writes to the sequence that has its pid for a number. */
    public GraphWriter(Form form, int pid, long timestamp, int packetBytes) {
        this.form = form;
        this.pid = pid;
        this.timestamp = timestamp;
        this.packetBytes = packetBytes;
    }

    /** The superclass must have been declared, or be null. The fields are those that hold references. */
    public void type(String name, String superclass, int bytes, String... fields) {
        long[] own = Arrays.stream(fields)
                .mapToLong(field -> fieldId(name + "." + field))
                .toArray();
        Type parent = superclass == null ? new Type(0, 0, new long[0]) : types.get(superclass);
        long[] layout = Arrays.copyOf(own, own.length + parent.layout().length);
        System.arraycopy(parent.layout(), 0, layout, own.length, parent.layout().length);
        types.put(name, new Type(++lastTypeId, bytes, layout));
        var type = new Proto().number(1, lastTypeId).text(3, name);
        if (form.since(Form.ANDROID_12)) {
            type.number(4, bytes).number(5, parent.id()).numbers(6, own, true);
        }
        add(9, type);
    }

    /** Of the objects that follow. */
    public void area(Heap.Area next) {
        area = next;
    }

    /** The references are an array's entries, or follow the type's fields and then its superclasses'. */
    public long object(long id, String className, int bytes, long... references) {
        return object(id, className, bytes, Map.of(), references);
    }

    /** With values for those of the fields {@code size}, {@code mWidth} and {@code mHeight} that a graph keeps. */
    long object(long id, String className, int bytes, Map<String, Long> values, long[] references) {
        Type type = types.get(className);
        boolean named = form == Form.ANDROID_11 && !className.endsWith("[]");
        Proto object = start(id, type.id(), named ? type.layout() : new long[0], references);
        if (form == Form.ANDROID_11 || bytes != type.bytes()) {
            object.number(3, bytes);
        }
        if (form.since(Form.ANDROID_13) && values.containsKey("size")) {
            object.number(8, values.get("size") | 1);
        }
        if (form == Form.LATEST && values.containsKey("mWidth")) {
            object.number(13, values.get("mWidth")).number(14, values.get("mHeight"));
        }
        add(2, object);
        return id;
    }

    /** A class's own object. A key with a dot is a field of {@code java.lang.Class}, and any other a static one. */
    public long classObject(long id, String className, int bytes, Map<String, Long> references, long... runtime) {
        add(9, new Proto().number(1, ++lastTypeId).text(3, "java.lang.Class<" + className + ">"));
        long[] fields = references.keySet().stream()
                .mapToLong(name -> fieldId(name.contains(".") ? name : className + "." + name))
                .toArray();
        long[] held = references.values().stream().mapToLong(Long::longValue).toArray();
        add(2, start(id, lastTypeId, fields, held).number(3, bytes).numbers(10, runtime, true));
        return id;
    }

    public void root(HeapRoot.Kind kind, long... ids) {
        add(7, new Proto().numbers(1, ids, form != Form.ANDROID_11).number(2, ROOT_KINDS.indexOf(kind.name())));
    }

    /** Ends the graph. Each packet is framed as in a trace. */
    public List<byte[]> packets() {
        fieldIds.forEach((name, id) -> add(4, new Proto().number(1, id).text(2, "java.lang.Object " + name)));
        flush(false);
        return packets;
    }

    private Proto start(long id, long typeId, long[] fields, long[] references) {
        boolean compact = form.since(Form.ANDROID_12);
        boolean asDelta = compact && lastObjectId != 0 && id > lastObjectId;
        var object = asDelta ? new Proto().number(7, id - lastObjectId) : new Proto().number(1, id);
        lastObjectId = id;
        long base = compact
                ? Arrays.stream(references).filter(held -> held != 0).min().orElse(1) - 1
                : 0;
        if (base != 0) {
            object.number(6, base);
        }
        if (form == Form.LATEST && area != statedArea) {
            statedArea = area;
            object.number(
                    9,
                    1
                            + List.of(Heap.Area.APP, Heap.Area.ZYGOTE, Heap.Area.IMAGE)
                                    .indexOf(area));
        }
        long[] relative = Arrays.stream(references)
                .map(held -> held == 0 ? 0 : held - base)
                .toArray();
        return object.number(2, typeId).numbers(4, fields, compact).numbers(5, relative, compact);
    }

    private long fieldId(String name) {
        return fieldIds.computeIfAbsent(name, unseen -> fieldIds.size() + 1L);
    }

    private void add(int field, Proto message) {
        if (part.size() > packetBytes) {
            flush(true);
        }
        part.message(field, message);
    }

    private void flush(boolean continued) {
        part.number(1, pid).number(6, packets.size()).number(5, continued ? 1 : 0);
        packets.add(
                Traces.framed(new Proto().number(8, timestamp).message(56, part).number(10, pid)));
        part = new Proto();
    }
}
