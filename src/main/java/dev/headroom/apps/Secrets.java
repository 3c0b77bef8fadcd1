package dev.headroom.apps;

import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The secrets that Headroom hands out. Each is 192 random bits, too many to guess, so a plain hash is safe to store.
 */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static String create(String prefix) {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return prefix + HexFormat.of().formatHex(bytes);
    }

    public static String hash(String secret) {
        return DigestUtils.sha256Hex(secret);
    }
}
