package dev.headroom.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace.Step;
import java.util.regex.Pattern;

/**
 * One suspect reference.
 *
 * @param index its place among the links
 * @param own whether the object that has the reference is of a class of the app's
 * @param target the class of the object that it leads to, wrappers aside
 * @param toMany whether it leads there through a collection
 */
record Link(int index, Step step, boolean own, String target, boolean toMany) {
    private static final Pattern PART_OF_A_SCREEN = Pattern.compile(
            "(?:Adapter|ViewHolder|Binding|Binder|Dialog|Popup|PopupWindow|Fragment|Activity|View|Layout|Delegate)$");

    private static final Pattern REGISTRATION =
            Pattern.compile("(?:(?<!View)Holder|Wrapper|Record|Entry|Node|Registration|Subscription|Transport)$");

    /**
     * Such an object belongs to one screen or service, so the fault is with whoever keeps it, and not with what it
     * keeps.
     */
    static boolean isPartOfScreen(String className) {
        return PART_OF_A_SCREEN.matcher(className).find();
    }

    String className() {
        return step.className();
    }

    String field() {
        return step.reference();
    }

    String holderName() {
        return CodeNames.simpleName(className());
    }

    String targetName() {
        return CodeNames.simpleName(target);
    }

    /** As LeakCanary prints it. */
    String name() {
        return step.owner() + (field().startsWith("[") ? "" : ".") + field();
    }

    /** Kotlin keeps the {@code this} of {@code this::show} in a field called {@code receiver}. */
    boolean isCapture() {
        return CodeNames.isCapture(field())
                || (field().equals("receiver") && className().matches(".*\\$\\d++"));
    }

    /** Whether the holder is what a registry wraps each of its listeners in. */
    boolean isInRegistration() {
        return !isCapture() && REGISTRATION.matcher(className()).find();
    }

    /** Whether the field is in the app's source, and neither inherited from a framework nor made by a compiler. */
    boolean isOwnField() {
        return own && !isCapture() && CodeNames.isDeclaredField(field()) && !Plumbing.isFrameworkField(step);
    }

    /** Whether the app decided what the reference holds. */
    boolean isAppsDoing() {
        return isOwnField() || (own && isCapture());
    }

    /** Whether the pattern is found in the holder's class, the one that declares the field, or a known supertype. */
    boolean holderIs(Pattern kind) {
        return kind.matcher(className()).find()
                || kind.matcher(step.owner()).find()
                || kind.matcher(requireNonNullElse(step.supertype(), "")).find();
    }

    /**
     * Whether the pattern is found in {@code Class.field}, for the holder's class or the one that declares the field.
     */
    boolean is(Pattern reference) {
        return reference.matcher(name()).find()
                || reference.matcher(className() + "." + field()).find();
    }

    boolean isAfter(Link other) {
        return index > other.index;
    }
}
