package dev.headroom.leaks;

import dev.headroom.telemetry.LeakTrace;
import org.apache.commons.codec.digest.DigestUtils;

/** What makes reports one leak. It comes from the trace alone, and never from what is known about the app. */
public final class LeakSignature {
    private LeakSignature() {}

    /**
     * 16 hex digits that stay the same from build to build. Restore the trace's names first, where there is a mapping.
     */
    public static String of(LeakTrace trace) {
        return DigestUtils.sha256Hex(SuspectPath.of(trace).key()).substring(0, 16);
    }
}
