package dev.headroom.sdk;

import org.jspecify.annotations.Nullable;

/** What a session says of its app and device, as far as the platform knows. */
final class Facts {
    @Nullable
    String appVersion;

    @Nullable
    String build;

    @Nullable
    String process;

    @Nullable
    String environment;

    @Nullable
    String manufacturer;

    @Nullable
    String model;

    @Nullable
    Boolean largeHeap;

    @Nullable
    Boolean reportsLowMemoryKills;

    /** Whatever name the options give it. */
    boolean mainProcess = true;

    long apiLevel = Line.UNKNOWN;
    long ramBytes = Line.UNKNOWN;
}
