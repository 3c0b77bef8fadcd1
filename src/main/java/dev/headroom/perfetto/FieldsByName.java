package dev.headroom.perfetto;

import com.carrotsearch.hppc.LongArrayList;
import dev.headroom.shark.ForeignPaths;
import java.util.Arrays;

/** Lists an object's fields for the search for leaks' paths. Fields are numbered by name, so it sorts their numbers. */
final class FieldsByName implements ForeignPaths.Fields {
    private final GraphObjects objects;
    private final GraphFields fields;

    /** A field's number in the upper half of each, and what it holds in the lower. */
    private final LongArrayList references = new LongArrayList();

    FieldsByName(PerfettoHeap heap) {
        objects = heap.objects;
        fields = heap.fields;
    }

    @Override
    public void list(int holder, boolean runtime, ForeignPaths.FieldVisitor visitor) {
        references.elementsCount = 0;
        for (int i = objects.start(holder); i < objects.end(holder); i++) {
            int field = objects.field(i);
            if ((field == GraphFields.RUNTIME) == runtime) {
                references.add((long) field << Integer.SIZE | objects.target(i));
            }
        }
        Arrays.sort(references.buffer, 0, references.size());
        for (int i = 0; i < references.size(); i++) {
            GraphField field = fields.get((int) (references.get(i) >> Integer.SIZE));
            if (!field.isReferent()) {
                visitor.visit(field, (int) references.get(i));
            }
        }
    }

    /** They come after the others. */
    @Override
    public boolean hasRuntimeReferences(int holder) {
        int last = objects.end(holder) - 1;
        return last >= objects.start(holder) && objects.field(last) == GraphFields.RUNTIME;
    }
}
