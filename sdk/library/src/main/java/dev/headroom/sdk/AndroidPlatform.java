package dev.headroom.sdk;

import static java.util.Objects.requireNonNull;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.Application;
import android.app.ApplicationExitInfo;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.net.TrafficStats;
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

/** Every call into Android. */
class AndroidPlatform extends Platform {
    /** Names the SDK's traffic in Android's statistics. It spells "HEAD". */
    static final int SOCKET_TAG = 0x48454144;

    private final Application app;
    private final ProcStatus status;
    private @Nullable Lifecycle lifecycle;

    AndroidPlatform(Application app, File procFolder) {
        this.app = app;
        status = new ProcStatus(procFolder);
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
    long awakeMillis() {
        return SystemClock.uptimeMillis();
    }

    @Override
    void describe(Facts facts) throws PackageManager.NameNotFoundException {
        int flags = app.getApplicationInfo().flags;
        facts.largeHeap = (flags & ApplicationInfo.FLAG_LARGE_HEAP) != 0;
        facts.environment = (flags & ApplicationInfo.FLAG_DEBUGGABLE) != 0 ? "debug" : null;
        facts.manufacturer = Build.MANUFACTURER;
        facts.model = Build.MODEL;
        facts.apiLevel = Build.VERSION.SDK_INT;
        facts.process = status.processName(app.getPackageName());
        PackageInfo installed = app.getPackageManager().getPackageInfo(app.getPackageName(), 0);
        facts.appVersion = installed.versionName;
        facts.build = Long.toString(versionCode(installed));
        ActivityManager.MemoryInfo memory = new ActivityManager.MemoryInfo();
        activityManager().getMemoryInfo(memory);
        facts.ramBytes = memory.totalMem;
        if (Build.VERSION.SDK_INT >= 30) {
            facts.reportsLowMemoryKills = Api30.reportsLowMemoryKills();
        }
    }

    /** One call into the system's process. */
    @Override
    ProcessState state() {
        ActivityManager.RunningAppProcessInfo process = new ActivityManager.RunningAppProcessInfo();
        ActivityManager.getMyMemoryState(process);
        return ProcessState.ofImportance(process.importance);
    }

    @Override
    @Nullable
    GcCounters gcCounters() {
        return Build.VERSION.SDK_INT >= 23 ? Api23.gcCounters() : null;
    }

    @Override
    void addReadings(Line snapshot) {
        snapshot.number("nativeBytes", Debug.getNativeHeapAllocatedSize());
        status.addTo(snapshot);
    }

    /** StrictMode counts an untagged socket as a violation, which may end a debug build. */
    @Override
    void tagSocketsOfThisThread() {
        TrafficStats.setThreadStatsTag(SOCKET_TAG);
    }

    @Override
    void attach(Agent agent) {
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

    @SuppressWarnings("deprecation") // The field is all there is before API 28.
    private static long versionCode(PackageInfo installed) {
        return Build.VERSION.SDK_INT >= 28 ? Api28.versionCode(installed) : installed.versionCode;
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
    private static final class Api28 {
        static long versionCode(PackageInfo installed) {
            return installed.getLongVersionCode();
        }
    }

    @BeyondApi21
    private static final class Api30 {
        static boolean reportsLowMemoryKills() {
            return ActivityManager.isLowMemoryKillReportSupported();
        }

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
