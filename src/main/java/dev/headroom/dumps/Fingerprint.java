package dev.headroom.dumps;

import dev.headroom.text.Gzip;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** Tells the same dump from another, however it was packed. */
final class Fingerprint {
    private static final int BUFFER_BYTES = 1 << 16;

    private Fingerprint() {}

    /** The SHA-256 of the unzipped file, which may not be larger than {@code maxBytes}. */
    static String of(InputStream sent, long maxBytes) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        try (InputStream in = Gzip.unpacked(sent)) {
            byte[] buffer = new byte[BUFFER_BYTES];
            long total = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                total += count;
                if (total > maxBytes) {
                    throw Upload.overLimit();
                }
                digest.update(buffer, 0, count);
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException brokenGzip) {
            // The analysis will name the cause. A whole copy that comes later must not pass for this one.
            return "broken " + HexFormat.of().formatHex(digest.digest());
        }
    }
}
