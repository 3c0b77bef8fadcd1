package dev.headroom.advice;

import static dev.headroom.advice.LeakPattern.LISTENER;
import static dev.headroom.advice.LeakPattern.STATIC_FIELD;

import dev.headroom.art.CodeNames;
import java.util.Optional;
import java.util.regex.Pattern;

/** Leaks by what was registered with something that lives longer. */
final class ListenerRules {
    /** Anywhere in a simple name, as in {@code mOnClickListener} or {@code RxSubscriber}. */
    private static final Pattern LISTENS =
            Pattern.compile("listener|callback|observer|subscri|receiver|watcher", Pattern.CASE_INSENSITIVE);

    /** What a registry wraps each of its listeners in. */
    private static final Pattern REGISTRATION =
            Pattern.compile("(?:Holder|Wrapper|Record|Entry|Registration|Subscription|Transport)$");

    private static final Pattern LIFECYCLE_CALLBACKS = Pattern.compile("\\.mActivityLifecycleCallbacks$");

    private static final String UNREGISTER = "%s is still registered here. Unregister it, or set the listener to null,"
            + " in the lifecycle callback that mirrors the one that registered it, %s.";

    private ListenerRules() {}

    /** Such a tracker is meant to stay registered, and to forget each activity. */
    static Optional<LeakAdvice> trackedScreen(Suspects suspects) {
        return suspects.first(link -> link.is(LIFECYCLE_CALLBACKS))
                .flatMap(suspects::appsDoingAfter)
                .filter(Link::isOwnField)
                .map(tracker -> suspects.cut(
                        STATIC_FIELD,
                        suspects.fieldToClear(tracker),
                        "%s is registered with the Application, and keeps an activity. Clear the reference in"
                                + " onActivityDestroyed, or, if it serves that activity alone, unregister it %s.",
                        tracker.className()));
    }

    static Optional<LeakAdvice> knownRegistry(Suspects suspects) {
        return suspects.links()
                .flatMap(link -> KnownRegistry.ALL.stream()
                        .filter(registry -> link.is(registry.reference()))
                        .map(registry -> registeredWith(registry, link, suspects)))
                .findFirst();
    }

    private static LeakAdvice registeredWith(KnownRegistry registry, Link link, Suspects suspects) {
        if (suspects.appsDoingAfter(link).isEmpty() && ForeignBug.thirdPartyFollows(link, suspects)) {
            return ForeignBug.at(LISTENER, link, suspects);
        }
        String subscriber = suspects.appsDoingAfter(link)
                .or(() -> suspects.first(
                        later -> later.isAfter(link) && later.className().endsWith("Listener")))
                .map(Link::className)
                .orElse(suspects.last().target());
        return suspects.cut(LISTENER, link, registry.cure(), subscriber);
    }

    /** The first reference that is named for listeners, or that leads to one. */
    static Optional<LeakAdvice> namedListener(Suspects suspects) {
        return suspects.first(link -> isRegistry(link, suspects)).flatMap(registry -> {
            if (registry.isOwnField() || holdsAppsObject(registry, suspects)) {
                return Optional.of(unregister(registry, suspects));
            }
            // A library's inner workings are full of listeners. The app's own field before them says more.
            return suspects.first(Link::isAppsDoing).isPresent()
                    ? Optional.empty()
                    : Optional.of(ForeignBug.at(LISTENER, registry, suspects));
        });
    }

    /** A lambda or an anonymous class that a library holds is a callback, whatever its field is called. */
    static Optional<LeakAdvice> handedToLibrary(Suspects suspects) {
        return suspects.first(Link::isAppsDoing)
                .filter(Link::isCapture)
                .flatMap(suspects::previous)
                .map(holder -> unregister(holder, suspects));
    }

    /** Whether a collection of listeners lies beyond the link, so that its holder only happens to be on the way. */
    static boolean registryFollows(Link link, Suspects suspects) {
        return suspects.links()
                .anyMatch(later ->
                        later.isAfter(link) && later.isOwnField() && later.toMany() && isRegistry(later, suspects));
    }

    private static LeakAdvice unregister(Link registry, Suspects suspects) {
        String subscriber = suspects.handedOver(registry).orElse(registry.target());
        String cure = ScreenRules.isInComposable(subscriber)
                ? "%s is still registered here. Register it in a DisposableEffect, and unregister it in onDispose."
                : UNREGISTER;
        return suspects.cut(LISTENER, registry, cure, subscriber);
    }

    private static boolean isRegistry(Link link, Suspects suspects) {
        if (link.isCapture()) {
            return false;
        }
        String supertype = suspects.first(next -> next.isAfter(link))
                .map(next -> next.step().supertype())
                .orElse("");
        // A singleton's field for its own instance registers nothing, whatever the class is called.
        boolean toListener = !link.target().equals(link.className())
                && LISTENS.matcher(link.targetName() + " " + CodeNames.simpleName(supertype))
                        .find();
        return toListener || LISTENS.matcher(link.field()).find();
    }

    /** Whether the app's code follows, or the leaking object is the listener itself. */
    private static boolean holdsAppsObject(Link registry, Suspects suspects) {
        return suspects.appsDoingAfter(registry).isPresent()
                || (suspects.handedOver(registry).isPresent()
                        && suspects.links()
                                .filter(link -> link.isAfter(registry))
                                .allMatch(link -> LISTENS.matcher(link.field()).find()
                                        || (link.holderIs(REGISTRATION) && !link.isCapture())));
    }
}
