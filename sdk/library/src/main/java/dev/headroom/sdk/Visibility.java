package dev.headroom.sdk;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether the user sees the app, and which screen. It holds no activity, so it cannot leak one. */
final class Visibility {
    private final Set<Integer> shown = new HashSet<>();
    private volatile @Nullable Boolean foreground;
    private volatile @Nullable String screen;
    private boolean namedByApp;

    /** Null where nobody tracks it, as on a desktop. */
    @Nullable
    Boolean foreground() {
        return foreground;
    }

    @Nullable
    String screen() {
        return screen;
    }

    synchronized void nameScreen(@Nullable String name) {
        namedByApp = true;
        screen = name;
    }

    /** From here on, an app that shows no activity is in the background. */
    void track() {
        foreground = false;
    }

    /** Returns whether this brought the app to the foreground. */
    synchronized boolean shown(Object activity) {
        shown.add(System.identityHashCode(activity));
        if (!namedByApp) {
            screen = activity.getClass().getSimpleName();
        }
        return change(true);
    }

    /**
     * Returns whether this sent the app to the background.
     *
     * @param returning the activity is about to be recreated, as at a rotation
     */
    synchronized boolean hidden(Object activity, boolean returning) {
        shown.remove(System.identityHashCode(activity));
        return shown.isEmpty() && !returning && change(false);
    }

    private boolean change(boolean to) {
        Boolean before = foreground;
        foreground = to;
        return before == null || before != to;
    }
}
