package dev.headroom.sdk;

import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/** The SDK's settings. They are copied at the start; if one is wrong, the SDK logs which and stays off. */
public final class HeadroomOptions implements Cloneable {
    /** Told when the heap's utilization rises to the mark. */
    public interface PressureListener {
        /** Runs on the SDK's sampling thread, which waits for it. */
        void onPressure(long usedBytes, long growthLimitBytes);
    }

    String url;
    String ingestKey;

    @Nullable
    String appVersion;

    @Nullable
    String build;

    @Nullable
    String process;

    @Nullable
    String environment;

    @Nullable
    File folder;

    @Nullable
    PressureListener pressureListener;

    boolean captureHeaps;
    double pressureMark = 0.8;
    double sessionSampleRate = 1;
    long snapshotIntervalMillis = 10_000;
    long sendIntervalMillis = 300_000;

    /**
     * Default settings for one app on one server.
     *
     * @param url the server's address, such as {@code https://headroom.example.com}
     */
    public HeadroomOptions(String url, String ingestKey) {
        this.url = url;
        this.ingestKey = ingestKey;
    }

    /** Required on a desktop. On Android the default is the package's {@code versionName}. */
    public HeadroomOptions appVersion(String appVersion) {
        this.appVersion = appVersion;
        return this;
    }

    /** Tells the builds of one version apart. On Android the default is the package's version code. */
    public HeadroomOptions build(String build) {
        this.build = build;
        return this;
    }

    /** The default is {@code main}, or on Android the name that the manifest gives another process. */
    public HeadroomOptions process(String process) {
        this.process = process;
        return this;
    }

    /** The default is {@code production}, or {@code debug} for a debuggable Android app. */
    public HeadroomOptions environment(String environment) {
        this.environment = environment;
        return this;
    }

    /** Where batches wait to be sent. The processes of one app may share it; different apps must not. */
    public HeadroomOptions folder(File folder) {
        this.folder = folder;
        return this;
    }

    /** Calls the listener when utilization reaches the mark, and again only after it has clearly fallen below. */
    public HeadroomOptions onPressure(PressureListener listener) {
        this.pressureListener = listener;
        return this;
    }

    /**
     * Lets the SDK capture a heap that is full or nearly so, while the server asks for that, and upload it without the
     * app's data. On Android it needs the permission {@code ACCESS_NETWORK_STATE}. The default is false.
     */
    public HeadroomOptions captureHeaps(boolean capture) {
        this.captureHeaps = capture;
        return this;
    }

    /** The share of the growth limit at which the pressure listener is called. The default is 0.8. */
    public HeadroomOptions pressureMark(double share) {
        this.pressureMark = share;
        return this;
    }

    /**
     * The share of sessions that report, from 0 to 1. The others send nothing of their own, not even an OOM. The server
     * can lower it.
     */
    public HeadroomOptions sessionSampleRate(double share) {
        this.sessionSampleRate = share;
        return this;
    }

    /** The time between heap readings. The default is ten seconds. */
    public HeadroomOptions snapshotIntervalMillis(long millis) {
        this.snapshotIntervalMillis = millis;
        return this;
    }

    /** The time between batches. The default is five minutes. */
    public HeadroomOptions sendIntervalMillis(long millis) {
        this.sendIntervalMillis = millis;
        return this;
    }

    HeadroomOptions checkedCopy() throws CloneNotSupportedException, URISyntaxException {
        require(url != null && url.trim().matches("(?i)https?://[^/?#]+[^?#]*"), "url must be http(s)://host[/path]");
        require(ingestKey != null && ingestKey.trim().matches("[!-~]+"), "ingestKey must be the app's ingest key");
        require(isNullOrText(appVersion), "appVersion is blank");
        require(isNullOrText(build), "build is blank");
        require(isNullOrText(process), "process is blank");
        require(isNullOrText(environment), "environment is blank");
        require(pressureMark > 0 && pressureMark <= 1, "pressureMark must be above 0 and at most 1");
        require(sessionSampleRate >= 0 && sessionSampleRate <= 1, "sessionSampleRate must be from 0 to 1");
        require(isInterval(snapshotIntervalMillis), "snapshotIntervalMillis must be from 10 ms to a day");
        require(isInterval(sendIntervalMillis), "sendIntervalMillis must be from 10 ms to a day");
        HeadroomOptions copy = (HeadroomOptions) super.clone();
        copy.url = new URI(url.trim().replaceAll("/+$", "")).toASCIIString();
        copy.ingestKey = ingestKey.trim();
        return copy;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    private static boolean isNullOrText(@Nullable String text) {
        return text == null || !text.trim().isEmpty();
    }

    private static boolean isInterval(long millis) {
        return millis >= 10 && millis <= Worker.DAY_MILLIS;
    }
}
