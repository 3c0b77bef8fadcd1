package dev.headroom.advice;

import static dev.headroom.advice.LeakPattern.LISTENER;
import static dev.headroom.advice.LeakPattern.OTHER;

import java.util.Optional;
import java.util.regex.Pattern;

/** Leaks between the parts of a screen, which end at different times: ViewModel, fragment, views and composition. */
final class ScreenRules {
    private static final Pattern ADAPTERS_OBSERVERS = Pattern.compile("""
            AdapterDataObservable\\. | DataSetObservable\\. | \\$RecyclerViewDataObserver\\. | Adapter\\.mViewPagerObserver$
            | ^androidx\\.viewpager2\\.adapter\\.FragmentStateAdapter | ^FragmentStateAdapter\\.
            """, Pattern.COMMENTS);

    private static final Pattern VIEWS_COMPOSITION = Pattern.compile(
            "^androidx\\.compose\\.ui\\.platform\\.WrappedComposition|\\.Recomposer\\._?knownCompositions");
    private static final Pattern REMEMBERED = Pattern.compile("^androidx\\.compose\\.runtime\\..*SlotTable\\.");

    // FeedScreenKt$FeedScreen$1$2: a capitalised function at a file's top level
    private static final Pattern COMPOSABLE = Pattern.compile("Kt\\$[A-Z]|ComposableSingletons\\$");

    private static final Pattern VIEW_MODEL = Pattern.compile("(?:ViewModel|ViewModelImpl|[a-z]VM)$");
    private static final Pattern FRAGMENT = Pattern.compile("Fragment\\d{0,2}$");

    private ScreenRules() {}

    static boolean isInComposable(String className) {
        return COMPOSABLE.matcher(className).find();
    }

    /** A list registers itself with its adapter, so an adapter that is kept keeps the list. */
    static Optional<LeakAdvice> adapter(Suspects suspects) {
        return suspects.first(link -> link.is(ADAPTERS_OBSERVERS))
                .filter(observers -> !ForeignBug.thirdPartyFollows(observers, suspects))
                .map(observers -> suspects.last(link -> observers.isAfter(link)
                                && link.isOwnField()
                                && !link.className().endsWith("Adapter"))
                        .orElse(observers))
                .map(holder -> suspects.cut(
                        LISTENER,
                        holder,
                        "An adapter outlives the RecyclerView or pager that observes it. Set that view's adapter to"
                                + " null %2$s, or make a new adapter for each view and keep none. Give a"
                                + " FragmentStateAdapter the viewLifecycleOwner's lifecycle.",
                        holder.target()));
    }

    /** Where the app's own field comes first, that field is at fault, whatever part of Compose it holds. */
    static Optional<LeakAdvice> composition(Suspects suspects) {
        return suspects.first(link -> link.isOwnField() || link.is(VIEWS_COMPOSITION) || link.is(REMEMBERED))
                .filter(link -> !link.isOwnField() && !ForeignBug.thirdPartyFollows(link, suspects))
                .map(link -> link.is(REMEMBERED)
                        ? remembered(link, suspects)
                        : suspects.cut(
                                OTHER,
                                link,
                                "A ComposeView's composition was never disposed of. Give the view"
                                        + " ViewCompositionStrategy.DisposeOnViewTreeLifecycleDestroyed, or call"
                                        + " disposeComposition %2$s.",
                                link.target()));
    }

    private static LeakAdvice remembered(Link slots, Suspects suspects) {
        return suspects.cut(
                OTHER,
                suspects.appsDoingAfter(slots).orElse(slots),
                "A composition that is still in use remembers %s. Key the remember on what it holds, or release that"
                        + " in a DisposableEffect's onDispose, so that it is gone %s.",
                suspects.handedOver(slots).orElse(slots.target()));
    }

    static Optional<LeakAdvice> viewModel(Suspects suspects) {
        return suspects.first(link -> link.isOwnField() && link.holderIs(VIEW_MODEL))
                .filter(field -> !suspects.leaked().isViewModel())
                .map(field -> suspects.cut(
                        OTHER,
                        suspects.fieldToClear(field),
                        "%s outlives its screen's views and activity, so it must hold no view, activity, fragment or"
                                + " callback of theirs. Keep the application's Context, and expose state for the screen"
                                + " to observe. Failing that, clear the reference %s.",
                        field.className()));
    }

    static Optional<LeakAdvice> fragmentField(Suspects suspects) {
        return Optional.of(suspects.first())
                .filter(field -> field.isOwnField() && !field.step().isStatic() && field.holderIs(FRAGMENT))
                .filter(field -> suspects.leaked().isView() || suspects.leaked().isActivity())
                .map(field -> suspects.cut(
                        OTHER,
                        field,
                        "%s outlives its views, as on the back stack, and keeps them through this field. Set it to"
                                + " null in onDestroyView, as for every binding, view and adapter, or keep it in a local"
                                + " variable.",
                        field.className()));
    }
}
