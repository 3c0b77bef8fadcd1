package dev.headroom.sdk;

import android.app.Application;
import java.io.File;

/** The app that {@link MinifiedTest} shrinks together with the SDK. */
public final class MinifiedApp {
    public static Object[] hoard;

    private MinifiedApp() {}

    /** Apart, because the JVM that runs {@link #main} has no Android. */
    public static final class OnAndroid {
        private OnAndroid() {}

        public static void start(Application app, String url) {
            Headroom.attribute("minified", "yes");
            HeadroomAndroid.start(app, url, "key");
        }

        public static boolean flushAndStop() {
            boolean flushed = Headroom.flush(60_000);
            Headroom.stopAndErase();
            return flushed;
        }
    }

    /** Fills a JVM's heap to the last byte, and dies. The arguments are the server's URL and the spool folder. */
    public static void main(String[] args) {
        Headroom.start(new HeadroomOptions(args[0], "key"), () -> new Platform() {
            @Override
            File folder() {
                return new File(args[1]);
            }

            @Override
            void describe(Facts facts) {}
        });
        Headroom.flush(60_000);
        for (int length = 1 << 14; ; length = Math.max(1, length / 128)) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = hoard;
                    hoard = link;
                }
            } catch (OutOfMemoryError e) {
                if (length == 1) {
                    throw e;
                }
            }
        }
    }
}
