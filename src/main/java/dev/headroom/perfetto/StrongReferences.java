package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.Heap;
import dev.headroom.heap.ReferenceRules;
import java.util.Arrays;

/** Tells the references that keep an object alive. A field mostly recurs in one class, so the last answer is kept. */
final class StrongReferences implements Heap.ReferenceReader {
    private final PerfettoHeap heap;
    private final GraphObjects objects;
    private final ReferenceRules rules;

    /** By field: the class that the rules were last asked about, and what they said. */
    private final int[] askedClasses;

    private final boolean[] answers;

    StrongReferences(PerfettoHeap heap, ReferenceRules rules) {
        this.heap = heap;
        this.rules = rules;
        objects = heap.objects;
        askedClasses = new int[heap.fields.count()];
        answers = new boolean[heap.fields.count()];
        Arrays.fill(askedClasses, -1);
    }

    @Override
    public void addTargets(int object, IntArrayList targets) {
        for (int i = objects.start(object); i < objects.end(object); i++) {
            if (isStrong(object, objects.field(i))) {
                targets.add(objects.target(i));
            }
        }
    }

    private boolean isStrong(int holder, int fieldNumber) {
        if (fieldNumber == GraphFields.ENTRY || objects.classObjects.get(holder)) {
            return true;
        }
        if (askedClasses[fieldNumber] != objects.classIndex(holder)) {
            GraphField field = heap.fields.get(fieldNumber);
            askedClasses[fieldNumber] = objects.classIndex(holder);
            answers[fieldNumber] = !field.isReferent() && rules.isStrong(heap.type(holder), field);
        }
        return answers[fieldNumber];
    }
}
