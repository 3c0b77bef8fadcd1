package dev.headroom.advice;

import static dev.headroom.advice.LeakPattern.LISTENER;
import static dev.headroom.advice.LeakPattern.STATIC_FIELD;

import dev.headroom.art.CodeNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Leaks by what was registered with something that lives longer. */
final class ListenerRules {
    /** Anywhere in a simple name, as in {@code mOnClickListener} or {@code RxSubscriber}. */
    private static final Pattern LISTENS =
            Pattern.compile("listener|callback|observer|subscri|receiver|watcher", Pattern.CASE_INSENSITIVE);

    private static final Pattern LIFECYCLE_CALLBACKS = Pattern.compile("\\.mActivityLifecycleCallbacks$");

    private static final String UNREGISTER = "%s is still registered here. Unregister it, or set the listener to null,"
            + " in the lifecycle callback that mirrors the one that registered it, %s.";

    private ListenerRules() {}

    /** Whatever keeps an object with a list of listeners, be it a thread or a screen, only happens to be on the way. */
    static Optional<LeakAdvice> ownRegistry(Suspects suspects) {
        return suspects.first(link -> link.isOwnField()
                        && link.toMany()
                        && !Link.isPartOfScreen(link.className())
                        && isRegistry(link, suspects))
                .filter(registry -> suspects.next(registry).map(Link::own).orElse(true))
                .map(registry -> unregister(registry, suspects));
    }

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

    /** One registry may lead to another, as the Choreographer does to the animators. The app used the later one. */
    static Optional<LeakAdvice> knownRegistry(Suspects suspects) {
        List<Link> known = suspects.links()
                .filter(link -> KnownRegistry.at(link).isPresent())
                .toList();
        Optional<Link> subscriber = known.stream().findFirst().flatMap(suspects::appsDoingAfter);
        return known.stream()
                .filter(link -> subscriber.map(own -> own.isAfter(link)).orElse(true))
                .reduce((earlier, later) -> KnownRegistry.at(earlier).equals(KnownRegistry.at(later)) ? earlier : later)
                .flatMap(link -> registeredWith(KnownRegistry.at(link).orElseThrow(), link, suspects));
    }

    private static Optional<LeakAdvice> registeredWith(KnownRegistry registry, Link link, Suspects suspects) {
        if (suspects.appsDoingAfter(link).isPresent()) {
            String subscriber = suspects.handedOver(link).orElse(link.target());
            return Optional.of(suspects.cut(LISTENER, link, registry.cure(), subscriber));
        }
        if (!registry.equals(KnownRegistry.ANIMATORS) && ForeignBug.thirdPartyFollows(link, suspects)) {
            return ForeignBug.unlessAppHolds(LISTENER, link, suspects);
        }
        String subscriber = suspects.first(
                        later -> later.isAfter(link) && later.className().endsWith("Listener"))
                .map(Link::className)
                .orElse(suspects.last().target());
        return Optional.of(suspects.cut(LISTENER, link, registry.cure(), subscriber));
    }

    /** The first reference that is named for listeners, or that leads to one. */
    static Optional<LeakAdvice> namedListener(Suspects suspects) {
        return suspects.first(link -> isRegistry(link, suspects))
                .flatMap(registry -> registry.isOwnField() || holdsAppsObject(registry, suspects)
                        ? Optional.of(unregister(registry, suspects))
                        : ForeignBug.unlessAppHolds(LISTENER, registry, suspects));
    }

    /** A lambda or an anonymous class that a library holds is a callback, whatever its field is called. */
    static Optional<LeakAdvice> handedToLibrary(Suspects suspects) {
        return suspects.first(Link::isAppsDoing)
                .filter(Link::isCapture)
                .flatMap(suspects::previous)
                .map(holder -> unregister(holder, suspects));
    }

    private static LeakAdvice unregister(Link registry, Suspects suspects) {
        String subscriber = suspects.handedOver(registry).orElse(registry.target());
        String cure = ScreenRules.isInComposable(subscriber)
                ? "%s is still registered here. Register it in a DisposableEffect, and unregister it in onDispose."
                : UNREGISTER;
        String otherwise =
                registry.own() ? "" : " Where there is no call for that, hand over an object that holds no screen.";
        return suspects.cut(LISTENER, registry, cure + otherwise, subscriber);
    }

    private static boolean isRegistry(Link link, Suspects suspects) {
        if (link.isCapture()) {
            return false;
        }
        String supertype =
                suspects.next(link).map(next -> next.step().supertype()).orElse("");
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
                                .allMatch(link -> LISTENS.matcher(link.field()).find() || link.isInRegistration()));
    }
}
