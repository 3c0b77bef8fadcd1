package dev.headroom.dumps;

import dev.headroom.cli.PackedDump;
import dev.headroom.heap.BadDumpException;
import java.io.IOException;
import java.io.InputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** Tells the same dump from another, however it was packed. */
final class Fingerprint {
    private Fingerprint() {}

    /** The SHA-256 of the unzipped dump, which may not be larger than {@code maxBytes}. */
    static String of(InputStream sent, long maxBytes) {
        MessageDigest readSoFar = DigestUtils.getSha256Digest();
        try {
            return PackedDump.read(new DigestInputStream(sent, readSoFar), maxBytes, DigestUtils::sha256Hex)
                    .result();
        } catch (PackedDump.PastLimit e) {
            throw Upload.overLimit();
        } catch (IOException | BadDumpException brokenPacking) {
            // The analysis will name the cause. A whole copy that comes later must not pass for this one.
            return "broken " + HexFormat.of().formatHex(readSoFar.digest());
        }
    }
}
