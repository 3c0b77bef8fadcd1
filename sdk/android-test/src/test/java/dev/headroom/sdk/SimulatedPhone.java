package dev.headroom.sdk;

import static org.robolectric.Shadows.shadowOf;

import android.app.ActivityManager;
import android.app.Application;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.net.ConnectivityManager;
import android.os.Build;
import android.os.ProfilingManager;
import android.os.SystemClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowActivityManager.ApplicationExitInfoBuilder;
import org.robolectric.shadows.ShadowBuild;
import org.robolectric.shadows.ShadowContextImpl;
import org.robolectric.shadows.ShadowNetworkInfo;
import org.robolectric.shadows.ShadowSystemClock;
import org.robolectric.shadows.ShadowSystemProperties;

/** Robolectric's Android, with one app installed, whose processes share a spool. Its clocks move only when told to. */
final class SimulatedPhone {
    static final long MIB = 1 << 20;
    static final long RAM_BYTES = 7_600 * MIB;

    private static final Duration STEP = Duration.ofSeconds(10);

    final Application app = RuntimeEnvironment.getApplication();
    final HeadroomOptions options;

    /** Whether the manifest has the permission. */
    boolean maySeeNetwork = true;

    /** Two days ago, so that no script runs into the future. A server moves such a clock's times to its own present. */
    private final long bootedAt =
            System.currentTimeMillis() - Duration.ofDays(2).toMillis() - SystemClock.elapsedRealtime();

    private final List<SimulatedProcess> processes = new ArrayList<>();
    private int lastPid = 4_000;

    @SuppressWarnings("deprecation") // The field versionCode is all there is before API 28.
    SimulatedPhone(String url, String ingestKey) {
        options = new HeadroomOptions(url, ingestKey);
        ShadowBuild.setManufacturer("Acme");
        ShadowBuild.setModel("Simulated");
        ShadowSystemProperties.override("persist.sys.lmk.reportkills", "true");
        ActivityManager.MemoryInfo memory = new ActivityManager.MemoryInfo();
        memory.totalMem = RAM_BYTES;
        shadowOf(app.getSystemService(ActivityManager.class)).setMemoryInfo(memory);
        PackageInfo installed = shadowOf(app.getPackageManager()).getInternalMutablePackageInfo(app.getPackageName());
        installed.versionName = "8.4.1";
        installed.versionCode = 84_100;
        debuggable(false);
        onWiFi(true);
        if (Build.VERSION.SDK_INT >= 35) {
            ShadowContextImpl context = Shadow.extract(app.getBaseContext());
            context.setSystemService(Context.PROFILING_SERVICE, new ProfilingManager(app));
        }
    }

    ProfilingStandIn profiling() {
        return Shadow.extract(app.getSystemService(Context.PROFILING_SERVICE));
    }

    /** Otherwise it is on a mobile network, which Robolectric takes for metered. */
    @SuppressWarnings("deprecation") // NetworkInfo is what Robolectric goes by.
    void onWiFi(boolean wifi) {
        int type = wifi ? ConnectivityManager.TYPE_WIFI : ConnectivityManager.TYPE_MOBILE;
        shadowOf(app.getSystemService(ConnectivityManager.class))
                .setActiveNetworkInfo(ShadowNetworkInfo.newInstance(null, type, 0, true, true));
    }

    void debuggable(boolean debuggable) {
        app.getApplicationInfo().flags &= ~ApplicationInfo.FLAG_DEBUGGABLE;
        app.getApplicationInfo().flags |= debuggable ? ApplicationInfo.FLAG_DEBUGGABLE : 0;
    }

    /**
     * A process that has not started the SDK yet.
     *
     * @param suffix empty for the main process, or as in {@code :sync}
     */
    SimulatedProcess fork(String suffix, int importance) {
        lastPid++;
        Path proc = RuntimeEnvironment.getTempDirectory().create("proc" + lastPid);
        SimulatedProcess process = new SimulatedProcess(this, lastPid, suffix, proc);
        process.importance = importance;
        processes.add(process);
        return process;
    }

    long wallMillis() {
        return bootedAt + SystemClock.elapsedRealtime();
    }

    /** Lets time pass for the processes that are not frozen, and then waits for what they send. */
    void live(Duration time) {
        List<SimulatedProcess> running =
                processes.stream().filter(process -> !process.frozen).toList();
        for (Duration left = time; left.toMillis() > 0; left = left.minus(STEP)) {
            Duration step = left.compareTo(STEP) < 0 ? left : STEP;
            ShadowSystemClock.advanceBy(step);
            running.forEach(process -> process.ranFor(step));
        }
        running.forEach(SimulatedProcess::settle);
    }

    void sleep(Duration time) {
        ShadowSystemClock.simulateDeepSleep(time);
    }

    /** Ends a process without a warning, and from API 30 on notes why. */
    void kill(SimulatedProcess process, int reason) {
        processes.remove(process);
        process.vanish();
        if (Build.VERSION.SDK_INT >= 30) {
            shadowOf(app.getSystemService(ActivityManager.class))
                    .addApplicationExitInfo(ApplicationExitInfoBuilder.newBuilder()
                            .setPid(process.pid)
                            .setTimestamp(wallMillis())
                            .setReason(reason)
                            .setImportance(process.importance)
                            .build());
        }
    }

    void switchOff() {
        processes.forEach(SimulatedProcess::vanish);
        processes.clear();
        ProcessShadows.CURRENT.remove();
    }
}
