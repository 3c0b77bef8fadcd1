package dev.headroom.hprof;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DumpedNames;
import dev.headroom.hprof.ClassRecord.Member;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the classes their names and superclasses. Obfuscated names are restored here, before anything reads them. */
final class HprofClasses {
    private static final int MAX_DEPTH = 500;

    /** In the order of their type codes, from 4. */
    private static final List<String> PRIMITIVES =
            List.of("boolean", "char", "float", "double", "byte", "short", "int", "long");

    private static final String PRIMITIVE_LETTERS = "ZCFDBSIJ";
    private static final int FIRST_PRIMITIVE = 4;

    /** First a type for each kind of primitive array, which has no class in its record, then the real classes. */
    final List<HprofClass> all = new ArrayList<>();

    private final LongObjectHashMap<HprofClass> byId = new LongObjectHashMap<>();
    private final LongObjectHashMap<String> memberNames = new LongObjectHashMap<>();
    private final LongObjectHashMap<ClassRecord> stated = new LongObjectHashMap<>();
    private final HprofBytes bytes;
    private final HprofRecords records;
    private final @Nullable Mapping mapping;
    private final boolean strippedBySdk;

    HprofClasses(HprofBytes bytes, HprofRecords records, @Nullable Mapping mapping) {
        this.bytes = bytes;
        this.records = records;
        this.mapping = mapping;
        strippedBySdk = records.isStrippedBySdk();
        for (String primitive : PRIMITIVES) {
            all.add(new HprofClass(
                    all.size(), ClassRecord.missing(0), primitive + "[]", null, List.of(), List.of(), 0));
        }
        records.classes.forEach(record -> stated.put(record.id(), record));
        records.classes.forEach(record -> byId(record.id()));
    }

    HprofClass ofPrimitiveArray(int elementType) {
        return all.get(elementType - FIRST_PRIMITIVE);
    }

    HprofClass byId(long id) {
        HprofClass known = byId.get(id);
        return known != null ? known : define(id, 0);
    }

    /** Its superclasses first. They are counted on the way up, in case they form a loop. */
    private HprofClass define(long id, int subclasses) {
        ClassRecord record = stated.getOrDefault(id, ClassRecord.missing(id));
        HprofClass superclass = record.superId() == 0 ? null : byId.get(record.superId());
        if (superclass == null && record.superId() != 0 && subclasses <= MAX_DEPTH) {
            superclass = define(record.superId(), subclasses + 1);
        }
        if (subclasses > MAX_DEPTH || (superclass != null && superclass.depth >= MAX_DEPTH)) {
            throw BadDumpException.damaged("a class extends itself, or more than " + MAX_DEPTH + " others");
        }
        String dumpedName = sourceName(records.className(id));
        String name = mapping == null ? dumpedName : mapping.className(dumpedName);
        List<Field> statics = new ArrayList<>();
        for (Member member : record.statics()) {
            statics.add(new Field(name, nameOf(dumpedName, member), member.type(), member.valuePosition()));
        }
        List<Field> fields = new ArrayList<>();
        int offset = 0;
        for (Member member : record.fields()) {
            fields.add(new Field(name, nameOf(dumpedName, member), member.type(), offset));
            offset += bytes.sizeOf(member.type());
        }
        var type = new HprofClass(all.size(), record, name, superclass, statics, fields, offset);
        all.add(type);
        byId.put(id, type);
        return type;
    }

    private String nameOf(String dumpedClassName, Member member) {
        String name = memberNames.get(member.nameId());
        if (name == null) {
            name = records.name(member.nameId());
            memberNames.put(member.nameId(), name);
        }
        if (mapping == null) {
            return name;
        }
        String restored = mapping.fieldName(dumpedClassName, name);
        // The SDK knows the numbers to keep by their names. One that R8 renamed is zero, and must not be believed.
        boolean blanked = strippedBySdk
                && member.type() != HprofBytes.TYPE_REFERENCE
                && !(restored.equals(name) && mapping.className(dumpedClassName).equals(dumpedClassName));
        return blanked ? DumpedNames.UNKNOWN : restored;
    }

    /** A desktop JVM writes {@code [[Ljava/lang/String;} for {@code java.lang.String[][]}. */
    private static String sourceName(String dumped) {
        String name = dumped.replace('/', '.');
        int dimensions = name.startsWith("[") ? name.lastIndexOf('[') + 1 : 0;
        if (dimensions == 0) {
            return name;
        }
        String element = name.substring(dimensions);
        if (element.length() == 1 && PRIMITIVE_LETTERS.contains(element)) {
            element = PRIMITIVES.get(PRIMITIVE_LETTERS.indexOf(element));
        } else if (element.startsWith("L") && element.endsWith(";")) {
            element = element.substring(1, element.length() - 1);
        }
        return element + "[]".repeat(dimensions);
    }
}
