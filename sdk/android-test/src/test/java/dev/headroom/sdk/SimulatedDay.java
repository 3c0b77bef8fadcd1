package dev.headroom.sdk;

import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_CACHED;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND_SERVICE;
import static android.app.ActivityManager.RunningAppProcessInfo.IMPORTANCE_SERVICE;
import static android.app.ApplicationExitInfo.REASON_CRASH;
import static android.app.ApplicationExitInfo.REASON_LOW_MEMORY;
import static android.app.ApplicationExitInfo.REASON_OTHER;
import static dev.headroom.sdk.SimulatedPhone.MIB;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import android.app.Activity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;

/**
 * One simulated day of an app on one phone. The server's {@code PhoneDayIT} runs it against a real Headroom, and
 * checks the figures that follow from this script. It gives the system properties {@code day.url}, {@code day.key},
 * and {@code day.analyses}, a folder with two of LeakCanary's texts.
 */
@RunWith(RobolectricTestRunner.class)
public class SimulatedDay {
    public static final class Feed extends Activity {}

    public static final class Gallery extends Activity {}

    private SimulatedPhone phone;

    @Test
    public void live() throws IOException {
        phone = new SimulatedPhone(System.getProperty("day.url"), System.getProperty("day.key"));
        try {
            SimulatedProcess app = morningVisitAndBackgroundWork();
            syncWhileTheAppIsFrozen();
            afternoonVisitThatRunsOutOfMemory(app);
            aDeveloperTriesADebugBuild();
            eveningVisitAndAKillAtNight();
            lastVisitWhichReportsTheKill();
        } finally {
            phone.switchOff();
        }
    }

    /** 30 minutes in the foreground, and 20 in the background with far more memory. */
    private SimulatedProcess morningVisitAndBackgroundWork() {
        Headroom.attribute("checkout", "B");
        SimulatedProcess app = launch();
        syncForTenMinutes(false);
        phone.live(ofMinutes(9));
        app.usedBytes = 256 * MIB;
        app.open(Gallery.class);
        phone.live(ofMinutes(10));

        app.leave(IMPORTANCE_SERVICE);
        app.anonymousMib(1_600).blockingGcMillisPerMinute = 600;
        phone.live(ofMinutes(20));
        app.importance = IMPORTANCE_CACHED;
        phone.live(ofMinutes(10));
        app.frozen = true;
        return app;
    }

    private void syncWhileTheAppIsFrozen() {
        for (int run = 0; run < 3; run++) {
            phone.sleep(ofHours(2));
            phone.live(ofMinutes(30));
            syncForTenMinutes(run == 1);
        }
    }

    /** 5 minutes in the foreground. */
    private void afternoonVisitThatRunsOutOfMemory(SimulatedProcess app) {
        app.anonymousMib(700).blockingGcMillisPerMinute = 3_000;
        app.usedBytes = 480 * MIB;
        app.open(Gallery.class);
        phone.live(ofMinutes(5));
        runOutOfMemory(app);
    }

    private void aDeveloperTriesADebugBuild() throws IOException {
        phone.debuggable(true);
        SimulatedProcess app = launch();
        app.anonymousMib(3_000).blockingGcMillisPerMinute = 30_000;
        phone.live(ofMinutes(30));
        for (String analysis : new String[] {"leaking.txt", "clean.txt"}) {
            Headroom.reportLeak(Files.readString(Path.of(System.getProperty("day.analyses"), analysis)));
        }
        runOutOfMemory(app);
        phone.debuggable(false);
    }

    /** 10 minutes in the foreground. */
    private void eveningVisitAndAKillAtNight() {
        phone.sleep(ofHours(4));
        SimulatedProcess app = launch();
        phone.live(ofMinutes(10));
        app.leave(IMPORTANCE_CACHED);
        Headroom.attribute("checkout", "A");
        phone.live(ofMinutes(1));
        app.frozen = true;
        phone.sleep(ofHours(8));
        phone.kill(app, REASON_LOW_MEMORY);
        phone.sleep(ofHours(1));
    }

    /** 5 minutes in the foreground. */
    private void lastVisitWhichReportsTheKill() {
        SimulatedProcess app = launch();
        phone.live(ofMinutes(5));
        app.leave(IMPORTANCE_CACHED);
        assertThat(Headroom.flush(60_000)).isTrue();
    }

    private SimulatedProcess launch() {
        SimulatedProcess app = phone.fork("", IMPORTANCE_FOREGROUND).anonymousMib(700);
        app.blockingGcMillisPerMinute = 3_000;
        app.start().open(Feed.class);
        return app;
    }

    /** Takes eleven minutes in all. A run that is not killed at work is cached, and then cleared away. */
    private void syncForTenMinutes(boolean killed) {
        SimulatedProcess sync = phone.fork(":sync", IMPORTANCE_FOREGROUND_SERVICE);
        sync.anonymousMib(300).blockingGcMillisPerMinute = 1_200;
        sync.usedBytes = 64 * MIB;
        sync.start();
        phone.live(ofMinutes(10));
        if (killed) {
            phone.kill(sync, REASON_LOW_MEMORY);
            phone.live(ofMinutes(1));
        } else {
            sync.importance = IMPORTANCE_CACHED;
            phone.live(ofMinutes(1));
            phone.kill(sync, REASON_OTHER);
        }
    }

    private void runOutOfMemory(SimulatedProcess app) {
        app.throwUncaught(new OutOfMemoryError("Failed to allocate a 16 byte allocation with 0 free bytes and 0B"
                + " until OOM, target footprint 536870912, growth limit 536870912"));
        phone.kill(app, REASON_CRASH);
    }
}
