package dev.headroom.ingest.json;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a reading, or of an object within one. Rows and {@link Columns} are read through the same shape, so
 * they pass the same checks.
 *
 * @param <D> a draft of the reading, which takes its fields in any order
 */
final class Shape<D> {
    /** Reads the current value into a draft, or throws {@link dev.headroom.ingest.BadEvent}. */
    interface Field<D> {
        void read(D draft, JsonFields in);
    }

    private final Map<String, Field<D>> fields = new HashMap<>();
    private final Map<String, Shape<D>> objects = new HashMap<>();

    Shape<D> with(String name, Field<D> field) {
        fields.put(name, field);
        return this;
    }

    Shape<D> withObject(String name, Shape<D> object) {
        objects.put(name, object);
        return this;
    }

    @Nullable
    Field<D> field(String name) {
        return fields.get(name);
    }

    /**
     * Enters the current field's object, and returns its shape. Passes over a null, and over a field that is unknown.
     */
    @Nullable
    Shape<D> enterObject(JsonFields in) {
        Shape<D> object = objects.get(in.field());
        if (object == null) {
            in.skip();
        }
        return object != null && in.isObject(in.field()) ? object : null;
    }

    /** Reads the object that has just started. */
    D readRow(D draft, JsonFields in) {
        while (in.nextField()) {
            Field<D> field = field(in.field());
            if (field != null) {
                field.read(draft, in);
                continue;
            }
            Shape<D> object = enterObject(in);
            if (object != null) {
                object.readRow(draft, in);
            }
        }
        return draft;
    }
}
