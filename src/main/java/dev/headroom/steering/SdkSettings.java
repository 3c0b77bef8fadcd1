package dev.headroom.steering;

import org.jspecify.annotations.Nullable;

/**
 * What an admin has set for an app's SDK.
 *
 * @param sampleRate a ceiling on the app's own rate, or null for none
 * @param heapGraphs whether the server ever asks for one
 */
record SdkSettings(boolean enabled, @Nullable Double sampleRate, boolean heapGraphs) {
    static final SdkSettings DEFAULT = new SdkSettings(true, null, true);
}
