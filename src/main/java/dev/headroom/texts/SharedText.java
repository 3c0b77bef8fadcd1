package dev.headroom.texts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** A long text that many of an app's reports may have in common, and the digest that their rows hold in its place. */
public record SharedText(Kind kind, UUID digest, String body) {
    /** Part of the digest, so that only one column can refer to a text. */
    public enum Kind {
        STACK,
        LEAK_PATH,
        LEAK_TRACE
    }

    public static SharedText of(Kind kind, int app, String body) {
        MessageDigest sha256 = DigestUtils.getSha256Digest();
        sha256.update((kind + "/" + app + "/").getBytes(UTF_8));
        ByteBuffer hash = ByteBuffer.wrap(sha256.digest(body.getBytes(UTF_8)));
        return new SharedText(kind, new UUID(hash.getLong(), hash.getLong()), body);
    }
}
