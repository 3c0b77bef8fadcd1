package dev.headroom.ingest.json;

import dev.headroom.ingest.BadEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Readings that come as one object of equally long arrays. A bad value rejects its reading alone, as in a row. */
final class Columns<D> {
    private final JsonFields in;
    private final Supplier<D> blank;
    private final IntConsumer checkRoom;
    private final List<D> drafts = new ArrayList<>();
    private final Map<Integer, BadEvent> faults = new HashMap<>();
    private @Nullable String firstColumn;

    /** The object within a reading that holds the first column, if one does. */
    private @Nullable String firstObject;

    /** {@code checkRoom} hears how many readings there are before each further one. */
    Columns(JsonFields in, Supplier<D> blank, IntConsumer checkRoom) {
        this.in = in;
        this.blank = blank;
        this.checkRoom = checkRoom;
    }

    /** Reads the object that has just started. A {@link BadEvent} from here means that its arrays make no table. */
    void read(Shape<D> shape) {
        while (in.nextField()) {
            Shape.Field<D> field = shape.field(in.field());
            if (field == null) {
                String name = in.field();
                Shape<D> object = shape.enterObject(in);
                if (object != null) {
                    readObject(name, object);
                }
            } else if (in.isArray()) {
                readColumn(field);
            }
        }
    }

    int size() {
        return drafts.size();
    }

    /** Throws the reading's first fault, if it has one. */
    D draft(int index) {
        BadEvent fault = faults.isEmpty() ? null : faults.get(index);
        if (fault != null) {
            throw fault;
        }
        return drafts.get(index);
    }

    private void readObject(String name, Shape<D> shape) {
        boolean noColumnYet = firstColumn == null;
        try {
            read(shape);
        } catch (BadEvent e) {
            throw BadEvent.invalid(name + "." + e.getMessage());
        }
        if (noColumnYet && firstColumn != null) {
            firstObject = name;
        }
    }

    private void readColumn(Shape.Field<D> field) {
        int depth = in.depth();
        int before = drafts.size();
        int length = 0;
        for (; in.nextElement(); length++) {
            if (length == drafts.size()) {
                checkRoom.accept(length);
                drafts.add(blank.get());
            }
            try {
                field.read(drafts.get(length), in);
            } catch (BadEvent fault) {
                faults.putIfAbsent(length, fault);
                in.leave(depth);
            }
        }
        if (firstColumn == null) {
            firstColumn = in.field();
        } else if (length != before) {
            String first = firstObject == null ? firstColumn : firstObject + "." + firstColumn;
            throw BadEvent.invalid(
                    "%s has %d values, and %s has %d. Columns are equally long, with null for a missing value."
                            .formatted(in.field(), length, first, before));
        }
    }
}
