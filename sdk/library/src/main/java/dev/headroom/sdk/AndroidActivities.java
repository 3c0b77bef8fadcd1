package dev.headroom.sdk;

import android.app.Activity;
import android.app.Application;
import android.os.Bundle;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Follows which of the process's activities the user can see. */
final class AndroidActivities implements Application.ActivityLifecycleCallbacks {
    private final Agent agent;

    /** Held weakly, so that the SDK cannot leak one. */
    private final Set<Activity> started = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    AndroidActivities(Agent agent) {
        this.agent = agent;
    }

    /** The system does the moving, so this works from any thread and with a dead main thread. A kiosk refuses it. */
    boolean moveAllToBack() {
        Activity[] activities = started.toArray(new Activity[0]);
        boolean moved = activities.length > 0;
        for (Activity activity : activities) {
            moved &= activity.moveTaskToBack(true);
        }
        return moved;
    }

    @Override
    public void onActivityStarted(Activity activity) {
        started.add(activity);
        agent.shown(activity);
    }

    /** Also here, for the name of an activity that comes back from under a dialog, and for a late start. */
    @Override
    public void onActivityResumed(Activity activity) {
        onActivityStarted(activity);
    }

    @Override
    public void onActivityStopped(Activity activity) {
        started.remove(activity);
        agent.hidden(activity, activity.isChangingConfigurations());
    }

    @Override
    public void onActivityCreated(Activity activity, @Nullable Bundle state) {}

    @Override
    public void onActivityPaused(Activity activity) {}

    @Override
    public void onActivitySaveInstanceState(Activity activity, Bundle state) {}

    @Override
    public void onActivityDestroyed(Activity activity) {}
}
