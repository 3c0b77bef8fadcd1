package dev.headroom.sdk;

import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
import static dev.headroom.sdk.SimulatedPhone.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.robolectric.Shadows.shadowOf;

import android.Manifest;
import android.app.Activity;
import android.app.Application;
import android.content.Context;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.robolectric.Robolectric;
import org.robolectric.android.controller.ActivityController;

/**
 * One process of the app on a {@link SimulatedPhone}, with the real SDK and its threads. A script sets its memory and
 * its importance. Only the main process has activities, and answers to {@link Headroom}'s methods.
 */
final class SimulatedProcess {
    private static final long PATIENCE_MILLIS = 60_000;

    final int pid;
    final List<Throwable> passedToAndroid = new ArrayList<>();
    final List<File> dumps = new CopyOnWriteArrayList<>();
    volatile int importance;
    volatile long usedBytes = 128 * MIB;
    final AtomicLong blockingGcMillis = new AtomicLong();
    long blockingGcMillisPerMinute;
    boolean frozen;

    private final SimulatedPhone phone;
    private final boolean main;
    private final Path proc;
    private Agent agent;
    private Thread.UncaughtExceptionHandler handler;
    private ActivityController<?> activity;

    SimulatedProcess(SimulatedPhone phone, int pid, String suffix, Path proc) {
        this.phone = phone;
        this.pid = pid;
        this.proc = proc;
        main = suffix.isEmpty();
        write("cmdline", phone.app.getPackageName() + suffix + "\0");
        anonymousMib(200);
    }

    SimulatedProcess anonymousMib(long mib) {
        write("status", "Name:\tshop\nRssAnon:\t%d kB\nVmSwap:\t0 kB\nThreads:\t40\n".formatted(mib * 1024));
        return this;
    }

    /** What the app's {@code Application.onCreate} does. */
    SimulatedProcess start() {
        ProcessShadows.CURRENT.set(this);
        if (phone.maySeeNetwork) {
            shadowOf(phone.app).grantPermissions(Manifest.permission.ACCESS_NETWORK_STATE);
        }
        Thread.UncaughtExceptionHandler testsOwn = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> passedToAndroid.add(error));
        if (main) {
            Headroom.start(phone.options, () -> new ScriptedPlatform(phone.app));
        } else {
            new Agent(phone.options, new ScriptedPlatform(new AnotherApplication(phone.app)), new Attributes())
                    .start(null);
        }
        handler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler(testsOwn);
        settle();
        return this;
    }

    String sessionId() {
        return agent.session.id();
    }

    /** As on Android, the activity before it stops only once the new one is in front. */
    void open(Class<? extends Activity> screen) {
        frozen = false;
        importance = IMPORTANCE_FOREGROUND;
        ActivityController<?> before = activity;
        activity = Robolectric.buildActivity(screen).create().start().resume();
        if (before != null) {
            before.pause().stop().destroy();
        }
        settle();
    }

    void rotate() {
        activity.recreate();
        settle();
    }

    void leave(int newImportance) {
        importance = newImportance;
        activity.pause().stop().destroy();
        activity = null;
        settle();
    }

    boolean isMovedToBack() {
        return shadowOf((Activity) activity.get()).isTaskMovedToBack();
    }

    void throwUncaught(Throwable error) {
        handler.uncaughtException(Thread.currentThread(), error);
    }

    /** Wakes the sampler as its timer would. It does only what is due by the phone's clock. */
    void ranFor(Duration time) {
        blockingGcMillis.addAndGet(blockingGcMillisPerMinute * time.toMillis() / 60_000);
        finishRun(agent.sampling);
    }

    /** An answer can give the sampler more to do, and that the uploader. */
    void settle() {
        finishRun(agent.sampling);
        finishRun(agent.batches.worker);
        finishRun(agent.sampling);
        finishRun(agent.dumps.worker);
    }

    /** A stop writes and sends nothing, and lets go of the journal's lock, so it leaves what a kill leaves. */
    void vanish() {
        if (main) {
            Headroom.stop();
        }
        if (agent != null) {
            agent.stop();
            try {
                agent.sampling.awaitEnd();
                agent.batches.worker.awaitEnd();
                agent.dumps.worker.awaitEnd();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static void finishRun(Worker worker) {
        assertThat(worker.runBy(Worker.deadlineIn(PATIENCE_MILLIS))).isTrue();
    }

    private void write(String name, String text) {
        try {
            Files.writeString(proc.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces what comes from the JVM and from Linux, which Robolectric does not simulate. */
    private final class ScriptedPlatform extends AndroidPlatform {
        ScriptedPlatform(Application app) {
            super(app, proc.toFile());
        }

        @Override
        long wallMillis() {
            return phone.wallMillis();
        }

        @Override
        long committedBytes() {
            return usedBytes + MIB;
        }

        @Override
        long freeBytes() {
            return MIB;
        }

        @Override
        long usableDiskBytes(File folder) {
            return 8_000 * MIB;
        }

        @Override
        void collectGarbage() {}

        @Override
        Profiler profiler() {
            return super.profiler() == null
                    ? null
                    : new AndroidProfiler(phone.app) {
                        @Override
                        Object triggerManager() {
                            return phone.profiling();
                        }
                    };
        }

        @Override
        void attach(Agent started) {
            agent = started;
            super.attach(started);
        }
    }

    /** The same package and folders, but none of the main process's activities. */
    private static final class AnotherApplication extends Application {
        AnotherApplication(Context app) {
            attachBaseContext(app);
        }
    }
}
