package dev.headroom.dumps;

import dev.headroom.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A process that died of its memory and left a graph, and the suspect that explains it.
 *
 * @param screen where its session's OOM was thrown
 * @param byLimiter whether Android's memory limiter ended it. That counts native memory, so the sizes here then do too
 * @param signature the suspect's, or null where none stands out from the healthy heaps
 * @param healthyBytes what the suspect holds in a healthy heap of this class, or null where there is none to tell
 * @param reachableBytes the whole Java heap, without its garbage
 */
public record Death(
        UUID dumpId,
        Instant receivedAt,
        String appVersion,
        String deviceClass,
        @Nullable String sessionId,
        @Nullable String installId,
        @Nullable String screen,
        boolean byLimiter,
        boolean obfuscated,
        @Nullable String signature,
        long retainedBytes,
        @Nullable Long healthyBytes,
        long reachableBytes) {

    static Death fromRow(ResultSet row) throws SQLException {
        return new Death(
                row.getObject("id", UUID.class),
                Rows.instant(row, "received_at"),
                row.getString("app_version"),
                row.getString("device_class"),
                row.getString("session_id"),
                row.getString("install_id"),
                row.getString("oom_screen"),
                row.getBoolean("by_limiter"),
                row.getBoolean("obfuscated"),
                row.getString("signature"),
                row.getLong("retained_bytes"),
                Rows.optionalLong(row, "healthy_bytes"),
                row.getLong("reachable_bytes"));
    }
}
