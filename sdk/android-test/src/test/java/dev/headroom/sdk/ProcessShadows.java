package dev.headroom.sdk;

import android.app.ActivityManager;
import android.os.Debug;
import android.os.Process;
import java.io.IOException;
import java.nio.file.Path;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowActivityManager;
import org.robolectric.shadows.ShadowDebug;
import org.robolectric.shadows.ShadowProcess;

/** Robolectric knows one process. These shadows answer for the {@link SimulatedProcess} whose thread asks. */
public final class ProcessShadows {
    /** The SDK's threads inherit it from the thread that starts the SDK. */
    static final InheritableThreadLocal<SimulatedProcess> CURRENT = new InheritableThreadLocal<>();

    private ProcessShadows() {}

    @Implements(ActivityManager.class)
    public static class OfActivityManager extends ShadowActivityManager {
        @Implementation
        protected static void getMyMemoryState(ActivityManager.RunningAppProcessInfo info) {
            info.importance = CURRENT.get().importance;
        }
    }

    @Implements(Debug.class)
    public static class OfDebug extends ShadowDebug {
        @Implementation
        protected static String getRuntimeStat(String name) {
            long blockingMillis = CURRENT.get().blockingGcMillis.get();
            return Long.toString(name.endsWith("gc-time") ? blockingMillis : blockingMillis / 100);
        }

        @Implementation
        protected static void dumpHprofData(String path) throws IOException {
            CURRENT.get()
                    .dumps
                    .add(TestHprof.withASecret().writeTo(Path.of(path)).toFile());
        }
    }

    @Implements(Process.class)
    public static class OfProcess extends ShadowProcess {
        @Implementation
        protected static int myPid() {
            return CURRENT.get() == null ? ShadowProcess.myPid() : CURRENT.get().pid;
        }
    }
}
