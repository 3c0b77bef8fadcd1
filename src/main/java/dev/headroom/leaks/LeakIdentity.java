package dev.headroom.leaks;

import dev.headroom.telemetry.LeakTrace;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What makes reports one leak, and what to do about it.
 *
 * @param signature 16 hex digits that stay the same from build to build
 * @param reference the reference to cut
 * @param advice how to cut it
 */
public record LeakIdentity(String signature, LeakPattern pattern, String reference, String advice) {

    /** Restore the trace's names first, where there is a mapping. */
    public static LeakIdentity of(LeakTrace trace) {
        var path = SuspectPath.of(trace);
        var diagnosis = LeakDiagnosis.of(path);
        String key = path.key(diagnosis.pattern() == LeakPattern.LISTENER);
        return new LeakIdentity(
                DigestUtils.sha256Hex(key).substring(0, 16),
                diagnosis.pattern(),
                diagnosis.reference(),
                diagnosis.advice());
    }
}
