package dev.headroom.leaks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.telemetry.LeakTrace;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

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
        return new LeakIdentity(hash(key), diagnosis.pattern(), diagnosis.reference(), diagnosis.advice());
    }

    private static String hash(String key) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)), 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
