package dev.headroom.sdk;

import static java.util.Objects.requireNonNull;

import android.Manifest;
import android.app.ActivityManager;
import android.app.Application;
import android.app.ApplicationExitInfo;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.net.ConnectivityManager;
import android.net.TrafficStats;
import android.os.Build;
import android.os.Debug;
import android.os.Process;
import android.os.SystemClock;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls into Android, but for those of {@link AndroidActivities} and {@link AndroidProfiler}. */
class AndroidPlatform extends Platform {
    /** Names the SDK's traffic in Android's statistics. It spells "HEAD". */
    static final int SOCKET_TAG = 0x48454144;

    private final Application app;
    private final ProcStatus status;
    private volatile @Nullable AndroidActivities activities;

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
        facts.mainProcess = facts.process.equals("main");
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
    boolean seesNetwork() {
        boolean granted = app.checkCallingOrSelfPermission(Manifest.permission.ACCESS_NETWORK_STATE)
                == PackageManager.PERMISSION_GRANTED;
        if (!granted) {
            Log.warn("No heap is captured or uploaded, because the SDK cannot tell an unmetered network."
                    + " Add the permission ACCESS_NETWORK_STATE to the manifest.");
        }
        return granted;
    }

    /** Having no network counts as a metered one. */
    @Override
    boolean isUnmetered() {
        ConnectivityManager networks = (ConnectivityManager) app.getSystemService(Context.CONNECTIVITY_SERVICE);
        return seesNetwork() && !requireNonNull(networks).isActiveNetworkMetered();
    }

    @Override
    List<String> deviceNames() {
        return Arrays.asList(Build.MANUFACTURER, Build.ID);
    }

    @Override
    @Nullable
    Profiler profiler() {
        return Build.VERSION.SDK_INT >= 35 ? Api35.profiler(app) : null;
    }

    @Override
    long pid() {
        return Process.myPid();
    }

    /**
     * The cache is in no backup, wherever the app has put the spool, and Android may clear it if the app never returns.
     */
    @Override
    File unstrippedFolder() {
        return new File(app.getCacheDir(), "headroom-dumps");
    }

    @Override
    void dumpHeap(File file) throws IOException {
        Debug.dumpHprofData(file.getPath());
    }

    @Override
    boolean leaveScreen() {
        return requireNonNull(activities).moveAllToBack();
    }

    @Override
    void attach(Agent agent) {
        activities = new AndroidActivities(agent);
        app.registerActivityLifecycleCallbacks(activities);
    }

    @Override
    void begin(Agent agent) throws IOException {
        if (Build.VERSION.SDK_INT >= 30) {
            Exits.report(agent.session, (int) pid(), Api30.exits(activityManager(), app.getPackageName()));
        }
    }

    @Override
    void detach() {
        app.unregisterActivityLifecycleCallbacks(activities);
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

    /** Older Androids then never meet the classes that the profiler names. */
    @BeyondApi21
    private static final class Api35 {
        static Profiler profiler(Context app) {
            return new AndroidProfiler(app);
        }
    }
}
