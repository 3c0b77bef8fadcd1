package dev.headroom.sdk;

/** Starts the SDK on a desktop or server JVM. */
public final class HeadroomDesktop {
    private HeadroomDesktop() {}

    /** Starts with the default settings. */
    public static void start(String url, String ingestKey, String appVersion) {
        start(new HeadroomOptions(url, ingestKey).appVersion(appVersion));
    }

    /** Never throws: if it cannot start, it logs why. */
    public static void start(HeadroomOptions options) {
        Headroom.start(options, () -> new DesktopPlatform(options));
    }
}
