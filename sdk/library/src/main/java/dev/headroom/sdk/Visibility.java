package dev.headroom.sdk;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether the user sees the app, and which screen. It holds no activity, so it cannot leak one. */
final class Visibility {
    private final Set<Integer> activities = new HashSet<>();
    private volatile boolean shown;
    private volatile @Nullable String screen;
    private boolean namedByApp;

    boolean isShown() {
        return shown;
    }

    @Nullable
    String screen() {
        return screen;
    }

    /** Returns whether the name has changed. */
    synchronized boolean nameScreen(@Nullable String name) {
        boolean changed = !Objects.equals(screen, name);
        namedByApp = true;
        screen = name;
        return changed;
    }

    /** Returns whether this brought the app into view. */
    synchronized boolean shown(Object activity) {
        activities.add(System.identityHashCode(activity));
        if (!namedByApp) {
            screen = activity.getClass().getSimpleName();
        }
        return change(true);
    }

    /**
     * Returns whether this took the app out of view.
     *
     * @param returning the activity is about to be recreated, as at a rotation
     */
    synchronized boolean hidden(Object activity, boolean returning) {
        activities.remove(System.identityHashCode(activity));
        return activities.isEmpty() && !returning && change(false);
    }

    private boolean change(boolean to) {
        boolean changed = shown != to;
        shown = to;
        return changed;
    }
}
