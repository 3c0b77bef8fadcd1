package dev.headroom.sdk;

import static java.util.Objects.requireNonNull;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.Application;
import android.app.ApplicationExitInfo;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.os.Build;
import android.os.Bundle;
import android.os.Debug;
import android.os.Process;
import android.os.SystemClock;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every call into Android. Tests cannot run it, so it only passes values to the plain classes that they can. */
final class AndroidPlatform extends Platform {
    private final Application app;
    private final ProcStatus status = ProcStatus.ofThisProcess();
    private final @Nullable GcCounters gcCounters = Build.VERSION.SDK_INT >= 23 ? Api23.gcCounters() : null;
    private @Nullable Lifecycle lifecycle;

    AndroidPlatform(Application app) {
        this.app = app;
    }

    /** Not in the cache, which Android clears, nor in backups, which would copy the install id to another device. */
    @Override
    File folder() {
        return new File(app.getNoBackupFilesDir(), "headroom");
    }

    /** Unlike {@code nanoTime}, it runs on while the device sleeps. */
    @Override
    long monotonicMillis() {
        return SystemClock.elapsedRealtime();
    }

    @Override
    void describe(Facts facts) throws PackageManager.NameNotFoundException {
        int flags = app.getApplicationInfo().flags;
        facts.largeHeap = (flags & ApplicationInfo.FLAG_LARGE_HEAP) != 0;
        facts.environment = (flags & ApplicationInfo.FLAG_DEBUGGABLE) != 0 ? "debug" : null;
        facts.manufacturer = Build.MANUFACTURER;
        facts.model = Build.MODEL;
        facts.apiLevel = Build.VERSION.SDK_INT;
        String commandLine = Streams.readText(new File("/proc/self/cmdline"), new byte[512]);
        facts.process = ProcStatus.processName(commandLine, app.getPackageName());
        facts.appVersion = app.getPackageManager().getPackageInfo(app.getPackageName(), 0).versionName;
        ActivityManager.MemoryInfo memory = new ActivityManager.MemoryInfo();
        activityManager().getMemoryInfo(memory);
        facts.ramBytes = memory.totalMem;
    }

    @Override
    void addReadings(Line snapshot) {
        snapshot.number("nativeBytes", Debug.getNativeHeapAllocatedSize());
        status.addTo(snapshot);
        if (gcCounters != null) {
            gcCounters.addTo(snapshot, monotonicMillis());
        }
    }

    @Override
    void attach(Agent agent) {
        agent.session.visibility.track();
        lifecycle = new Lifecycle(agent);
        app.registerActivityLifecycleCallbacks(lifecycle);
    }

    @Override
    void begin(Agent agent) throws IOException {
        if (Build.VERSION.SDK_INT >= 30) {
            Exits.report(agent.session, Process.myPid(), Api30.exits(activityManager(), app.getPackageName()));
        }
    }

    @Override
    void detach() {
        app.unregisterActivityLifecycleCallbacks(lifecycle);
    }

    private ActivityManager activityManager() {
        return (ActivityManager) requireNonNull(app.getSystemService(Context.ACTIVITY_SERVICE));
    }

    @BeyondApi21
    private static final class Api23 implements GcCounters.Stats {
        static GcCounters gcCounters() {
            return new GcCounters(new Api23());
        }

        @Override
        public @Nullable String get(String name) {
            return Debug.getRuntimeStat(name);
        }
    }

    @BeyondApi21
    private static final class Api30 {
        static List<Exits.Exit> exits(ActivityManager manager, String packageName) {
            List<Exits.Exit> exits = new ArrayList<>();
            // The zeros mean any pid, and no limit.
            for (ApplicationExitInfo info : manager.getHistoricalProcessExitReasons(packageName, 0, 0)) {
                exits.add(new Exits.Exit(
                        info.getPid(),
                        info.getTimestamp(),
                        info.getReason(),
                        info.getStatus(),
                        info.getImportance(),
                        info.getDescription()));
            }
            return exits;
        }
    }

    private static final class Lifecycle implements Application.ActivityLifecycleCallbacks {
        private final Agent agent;

        Lifecycle(Agent agent) {
            this.agent = agent;
        }

        @Override
        public void onActivityStarted(Activity activity) {
            agent.shown(activity);
        }

        /** Also here, for the name of an activity that comes back from under a dialog, and for a late start. */
        @Override
        public void onActivityResumed(Activity activity) {
            agent.shown(activity);
        }

        @Override
        public void onActivityStopped(Activity activity) {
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
}
