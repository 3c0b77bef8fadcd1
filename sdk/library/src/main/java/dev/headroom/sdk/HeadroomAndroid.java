package dev.headroom.sdk;

import android.app.Application;

/** Starts the SDK in an Android app. Call it in {@code Application.onCreate}, which every process of the app runs. */
public final class HeadroomAndroid {
    private HeadroomAndroid() {}

    /** Starts with the default settings. */
    public static void start(Application app, String url, String ingestKey) {
        start(app, new HeadroomOptions(url, ingestKey));
    }

    /** Never throws: if it cannot start, it logs why. */
    public static void start(Application app, HeadroomOptions options) {
        Headroom.start(options, () -> new AndroidPlatform(app, ProcStatus.SELF));
    }
}
