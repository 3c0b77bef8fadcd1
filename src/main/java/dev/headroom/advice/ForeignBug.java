package dev.headroom.advice;

import dev.headroom.art.Libraries;
import java.util.Optional;

/** The advice for a path on which the app has nothing to cut. */
final class ForeignBug {
    private ForeignBug() {}

    /** Empty where the app keeps the library's object, and so has a reference of its own to cut. */
    static Optional<LeakAdvice> unlessAppHolds(LeakPattern pattern, Link link, Suspects suspects) {
        return suspects.links().anyMatch(Link::isAppsDoing)
                ? Optional.empty()
                : Optional.of(at(pattern, link, suspects));
    }

    static LeakAdvice at(LeakPattern pattern, Link link, Suspects suspects) {
        String cure = culprit(suspects)
                .map(className -> inLibrary(className, suspects.leaked()))
                .orElse("No suspect reference is the app's, so this looks like a bug in Android or in the phone"
                        + " maker's version of it. See whether only some devices have it, and get system services from"
                        + " the application's Context.");
        return new LeakAdvice(pattern, link.name(), cure);
    }

    /** Whether a library other than those that all apps are built on has a reference beyond this one. */
    static boolean thirdPartyFollows(Link link, Suspects suspects) {
        String library = Libraries.nameOf(link.className());
        return suspects.links()
                .filter(later -> later.isAfter(link) && isThirdParty(later))
                .anyMatch(later -> !Libraries.nameOf(later.className()).equals(library));
    }

    /** Of several libraries, the one that uses the others is the likelier to have forgotten something. */
    private static Optional<String> culprit(Suspects suspects) {
        return suspects.first(ForeignBug::isThirdParty)
                .or(() -> suspects.last(ForeignBug::isLibrary))
                .map(Link::className);
    }

    private static String inLibrary(String className, Leaked leaked) {
        String library = Libraries.nameOf(className);
        return ("No suspect reference is the app's, so this looks like a bug in the library %s. Update it, or report"
                                + " the trace there. Until then, give it the application's Context where it takes"
                                + " one, and call whatever stops or releases it %s.")
                        .formatted(library, leaked.when())
                + (Libraries.isWellKnown(className)
                        ? ""
                        : " If that package is your own, add it to Headroom's own-packages setting.");
    }

    static boolean isLibrary(Link link) {
        return !link.own() && !Libraries.comesWithDevice(link.className());
    }

    static boolean isThirdParty(Link link) {
        return isLibrary(link) && !Libraries.isFoundation(link.className());
    }
}
