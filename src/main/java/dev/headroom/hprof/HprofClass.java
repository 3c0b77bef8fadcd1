package dev.headroom.hprof;

import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A class of an hprof, with its fields and where their values are. */
public final class HprofClass extends HeapClass {
    /** For an instance field, the offset is into an instance's values. For a static one, it is into the file. */
    public record Field(String owner, String name, int type, int offset) implements Heap.FieldName {
        public boolean isReference() {
            return type == HprofBytes.TYPE_REFERENCE;
        }
    }

    public final ClassRecord record;
    public final List<Field> statics;
    public final List<Field> declaredFields;

    /** The bytes that an instance's values take: those of its own class first, then each superclass's. */
    final long valueBytes;

    final int depth;
    private final @Nullable HprofClass superclass;

    // Made on first use, by any thread.
    private volatile @Nullable List<Field> fields;
    private volatile @Nullable Map<String, Field> fieldsByName;

    HprofClass(
            int index,
            ClassRecord record,
            String name,
            @Nullable HprofClass superclass,
            List<Field> statics,
            List<Field> declaredFields,
            int declaredBytes) {
        super(index, name);
        this.record = record;
        this.superclass = superclass;
        this.statics = statics;
        this.declaredFields = declaredFields;
        valueBytes = declaredBytes + (superclass == null ? 0 : superclass.valueBytes);
        depth = superclass == null ? 0 : superclass.depth + 1;
    }

    @Override
    public @Nullable HprofClass superclass() {
        return superclass;
    }

    @Override
    public boolean hasField(String fieldName) {
        return field(fieldName) != null;
    }

    /** Declared and inherited. */
    public List<Field> fields() {
        List<Field> all = fields;
        if (all == null) {
            all = new ArrayList<>();
            for (HprofClass type = this; type != null; type = type.superclass) {
                int start = (int) (valueBytes - type.valueBytes);
                for (Field field : type.declaredFields) {
                    all.add(new Field(field.owner(), field.name(), field.type(), start + field.offset()));
                }
            }
            fields = all;
        }
        return all;
    }

    /** Where a subclass hides a field, this is the superclass's. Those asked for are the platform's own. */
    public @Nullable Field field(String fieldName) {
        Map<String, Field> byName = fieldsByName;
        if (byName == null) {
            byName = new HashMap<>();
            for (Field field : fields()) {
                byName.put(field.name(), field);
            }
            fieldsByName = byName;
        }
        return byName.get(fieldName);
    }
}
