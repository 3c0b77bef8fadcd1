package dev.headroom.sdk;

import static java.util.Objects.requireNonNull;

import android.content.Context;
import android.os.Build;
import android.os.CancellationSignal;
import android.os.ProfilingManager;
import android.os.ProfilingResult;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code ProfilingManager}, from API 35 on. */
@BeyondApi21
class AndroidProfiler implements Profiler {
    // ProfilingTrigger's TRIGGER_TYPE_OOM and TRIGGER_TYPE_ANOMALY. The memory limiter fires the second.
    private static final int[] TRIGGERS = {7, 8};

    private final Context app;
    private final CancellationSignal cancellation = new CancellationSignal();
    private @Nullable Consumer<ProfilingResult> registered;

    AndroidProfiler(Context app) {
        this.app = app;
    }

    @Override
    public File folder() {
        return new File(app.getFilesDir(), "profiling");
    }

    @Override
    public boolean hasTriggers() {
        return Build.VERSION.SDK_INT >= 37;
    }

    /** By reflection, because JDK 17 cannot compile against the classes of API 37. They are all public API. */
    @Override
    public void addTriggers() {
        try {
            Class<?> builder = Class.forName("android.os.ProfilingTrigger$Builder");
            List<Object> triggers = new ArrayList<>();
            for (int type : TRIGGERS) {
                triggers.add(builder.getMethod("build")
                        .invoke(builder.getConstructor(int.class).newInstance(type)));
            }
            Object manager = triggerManager();
            manager.getClass().getMethod("addProfilingTriggers", List.class).invoke(manager, triggers);
        } catch (ReflectiveOperationException e) {
            Log.warn("Android did not take the profiling triggers: " + (e.getCause() == null ? e : e.getCause()));
        }
    }

    @Override
    public void listen(Listener listener) {
        registered = result -> {
            boolean failed = result.getErrorCode() != ProfilingResult.ERROR_NONE;
            if (failed && SystemCapture.TAG.equals(result.getTag())) {
                Log.warn(
                        "Android took no heap graph: error " + result.getErrorCode() + ", " + result.getErrorMessage());
            }
            String path = result.getResultFilePath();
            listener.onResult(failed && path != null ? new File(path) : null);
        };
        manager().registerForAllProfilingResults(Runnable::run, registered);
    }

    @Override
    public void requestGraph(String tag) {
        // The listener for all results gets this one too. After some errors the system calls the request's own anyway.
        manager()
                .requestProfiling(
                        ProfilingManager.PROFILING_TYPE_JAVA_HEAP_DUMP,
                        null,
                        tag,
                        cancellation,
                        Runnable::run,
                        result -> {});
    }

    @Override
    public void close() {
        // Passing null would unregister the listeners of the app's other SDKs.
        if (registered != null) {
            manager().unregisterForAllProfilingResults(registered);
            cancellation.cancel();
        }
    }

    /** Apart, so that a test on API 35 can give a stand-in that has the newer method. */
    Object triggerManager() {
        return manager();
    }

    private ProfilingManager manager() {
        return (ProfilingManager)
                requireNonNull(app.getSystemService(Context.PROFILING_SERVICE), "No ProfilingManager");
    }
}
