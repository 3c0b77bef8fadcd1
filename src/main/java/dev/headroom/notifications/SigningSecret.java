package dev.headroom.notifications;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * Signs messages as the Standard Webhooks specification says, so that a receiver can verify them with its libraries.
 */
record SigningSecret(String text) {
    private static final String PREFIX = "whsec_";
    private static final SecureRandom RANDOM = new SecureRandom();

    static SigningSecret generate() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return new SigningSecret(PREFIX + Base64.getEncoder().encodeToString(key));
    }

    /** The time is signed too, so that a receiver can refuse a message that someone has recorded and sends again. */
    Map<String, String> headers(UUID messageId, Instant now, String body) {
        byte[] key = Base64.getDecoder().decode(text.substring(PREFIX.length()));
        String seconds = String.valueOf(now.getEpochSecond());
        byte[] signature = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(messageId + "." + seconds + "." + body);
        return Map.of(
                "webhook-id",
                messageId.toString(),
                "webhook-timestamp",
                seconds,
                "webhook-signature",
                "v1," + Base64.getEncoder().encodeToString(signature));
    }

    @Override
    public String toString() {
        return PREFIX + "…";
    }
}
