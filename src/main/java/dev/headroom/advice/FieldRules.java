package dev.headroom.advice;

import static dev.headroom.advice.LeakPattern.INNER_CLASS;
import static dev.headroom.advice.LeakPattern.OTHER;
import static dev.headroom.advice.LeakPattern.STATIC_FIELD;

import dev.headroom.telemetry.LeakTrace.Step;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Leaks by a plain reference from an object that lives longer. */
final class FieldRules {
    private static final Pattern BINDER = Pattern.compile("Binder|Stub|ResultReceiver|Messenger|Transport");
    private static final Pattern CONTEXT = Pattern.compile("context|ctx", Pattern.CASE_INSENSITIVE);
    private static final Pattern APPLICATION = Pattern.compile("(?:Application|App)$|\\.Dagger\\w{1,80}\\$Singleton");

    private FieldRules() {}

    /** A binder lives until the other process has collected its proxy, which no call of the app's can hasten. */
    static Optional<LeakAdvice> binder(Suspects suspects) {
        Link root = suspects.first();
        boolean isBinder = suspects.startsInNativeCode()
                && (root.holderIs(BINDER) || (root.own() && suspects.leaked().isService()));
        return suspects.first(link -> isBinder && link.isAppsDoing()).map(own -> {
            String cure = own.isCapture()
                    ? "Make that a static or top-level class, whose reference is weak or is cleared %s."
                    : "Give it the application's Context if that will do, or else clear this reference %s.";
            return suspects.cut(
                    own.isCapture() ? INNER_CLASS : OTHER,
                    own,
                    "Android keeps %s for as long as another process may call its binder. " + cure,
                    own.className());
        });
    }

    /** The app's own field keeps an inner class or a lambda. */
    static Optional<LeakAdvice> innerClass(Suspects suspects) {
        return suspects.last(Link::isAppsDoing).filter(Link::isCapture).map(capture -> {
            Optional<Link> holder = suspects.last(link -> capture.isAfter(link) && link.isOwnField());
            boolean isLambda = capture.className().contains("Lambda")
                    || capture.field().startsWith("$")
                    || String.valueOf(capture.step().supertype()).endsWith("Lambda");
            String otherwise = isLambda
                    ? "let the lambda capture only the data that it needs"
                    : "make it a static or top-level class that is given only what it needs";
            String cure = "%s captures its surroundings and outlives them. %s %s, or %s."
                    .formatted(
                            capture.holderName(),
                            holder.map(field -> "Clear " + field.name()).orElse("Drop it"),
                            suspects.leaked().when(),
                            otherwise);
            return new LeakAdvice(INNER_CLASS, (isLambda ? holder.orElse(capture) : capture).name(), cure);
        });
    }

    static Optional<LeakAdvice> staticField(Suspects suspects) {
        if (suspects.links().noneMatch(link -> link.step().isStatic()) && !startsInSingleton(suspects)) {
            return Optional.empty();
        }
        return Optional.of(suspects.first(Link::isOwnField)
                .map(suspects::fieldToClear)
                .map(field -> suspects.cut(STATIC_FIELD, field, staticCure(field, suspects), field.target()))
                .orElseGet(() -> ForeignBug.at(STATIC_FIELD, foreignField(suspects), suspects)));
    }

    private static String staticCure(Link field, Suspects suspects) {
        String start = "A static field or singleton keeps %s for as long as the process lives. ";
        if (CONTEXT.matcher(field.field()).find()) {
            return start + "Keep the application's Context in its place, or clear the reference %s.";
        }
        String cure = start + (field.toMany() ? "Remove it from this collection %s." : "Clear the reference %s.");
        return suspects.leaked().isView() ? cure : cure + " If a Context is all that it needs, use the application's.";
    }

    /** The first suspect belongs to an object that is known to be alive for good reason. */
    static LeakAdvice anyField(Suspects suspects) {
        return suspects.first(Link::isOwnField)
                .map(field -> suspects.cut(
                        OTHER,
                        field,
                        "This reference to %s outlives its use. " + (field.toMany() ? "Remove" : "Clear")
                                + " it %s, or move it to an owner that ends at the same time.",
                        field.target()))
                .orElseGet(() -> ForeignBug.at(OTHER, foreignField(suspects), suspects));
    }

    /** The last field of the first class that is a library's, or else of the first class. */
    private static Link foreignField(Suspects suspects) {
        Link start = suspects.first(ForeignBug::isLibrary)
                .or(() -> suspects.first(link -> !link.own()))
                .orElse(suspects.first());
        return suspects.last(link -> link.className().equals(start.className())).orElse(start);
    }

    /** Whether the first suspect is the Application, or an object that its own class keeps in a static field. */
    private static boolean startsInSingleton(Suspects suspects) {
        String holder = suspects.first().className();
        List<Step> before = suspects.before();
        return APPLICATION.matcher(holder).find()
                || (!before.isEmpty()
                        && before.get(before.size() - 1).isStatic()
                        && before.get(before.size() - 1).className().equals(holder));
    }
}
