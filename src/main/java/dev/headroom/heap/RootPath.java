package dev.headroom.heap;

import static dev.headroom.telemetry.LeakTrace.ENTRY;
import static dev.headroom.telemetry.LeakTrace.LOCAL;

import dev.headroom.art.CodeNames;
import dev.headroom.art.Containers;
import dev.headroom.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import okio.ByteString;

/**
 * How a GC root holds an object, in names of classes and fields only.
 *
 * @param steps the objects from the root on, without the held one. Links of a chain, all alike, count as one step
 * @param omittedSteps how many are left out after the root's end of a very long path
 */
public record RootPath(String gcRoot, List<Step> steps, int omittedSteps) {
    static final String GC_ROOT = "GC root: ";

    /**
     * One object, and the reference that leads on from it.
     *
     * @param owner the class that declares the reference
     * @param reference a field's name, {@code [x]} for an array's entry, or {@code <Java Local>}
     */
    public record Step(String className, String owner, String reference, boolean isStatic, long retainedBytes) {
        boolean sameReference(Step other) {
            return className.equals(other.className) && reference.equals(other.reference);
        }

        Step restored(Mapping mapping) {
            return new Step(
                    mapping.className(className),
                    mapping.className(owner),
                    mapping.fieldName(owner, reference),
                    isStatic,
                    retainedBytes);
        }

        /** As in {@code com.example.Feed.items}. */
        public String label() {
            return reference.equals(ENTRY)
                    ? className
                    : className + (reference.startsWith("<") ? " " : ".") + reference;
        }

        private boolean isInsideCollection() {
            return reference.equals(ENTRY) || (!isStatic && Containers.holdsBulk(owner));
        }
    }

    RootPath restored(Mapping mapping) {
        return new RootPath(
                gcRoot, steps.stream().map(step -> step.restored(mapping)).toList(), omittedSteps);
    }

    /** The last field on the way that is not a collection's own. */
    String heldBy() {
        List<Step> ending = ending();
        return ending.isEmpty()
                ? GC_ROOT + gcRoot
                : ending.get(ending.size() - 1).label();
    }

    /** The same for one field of the app's across builds and devices, whatever the way to that field. */
    String signature(String heldClass) {
        var text = new StringJoiner("\n");
        for (Step step : ending()) {
            text.add(CodeNames.stableClass(step.className()) + "." + CodeNames.withoutNumbers(step.reference()));
        }
        return hash(text.add(CodeNames.stableClass(heldClass)).toString());
    }

    /** Whether it ends in a field. A local variable or a GC root may be gone in the next dump. */
    boolean endsInField() {
        List<Step> ending = ending();
        return !ending.isEmpty() && !ending.get(ending.size() - 1).reference().equals(LOCAL);
    }

    static String hash(String text) {
        return ByteString.encodeUtf8(text).sha1().hex();
    }

    /** From the last static field or object of the app's on, without the insides of collections. */
    private List<Step> ending() {
        List<Step> ending = new ArrayList<>();
        for (Step step : steps) {
            if (!step.isInsideCollection()) {
                if (step.isStatic() || !CodeNames.isPlatform(step.className())) {
                    ending.clear();
                }
                ending.add(step);
            }
        }
        return ending;
    }
}
