package dev.headroom.dumps;

import dev.headroom.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An uploaded dump, and how far it has come.
 *
 * @param sessionId as the upload named it. That session need not be stored
 * @param trigger why it was taken, if the upload said
 * @param uploadedBytes the file's size as it was sent
 * @param error why it failed
 */
public record Dump(
        UUID id,
        DumpStatus status,
        Instant receivedAt,
        @Nullable Instant finishedAt,
        String appVersion,
        @Nullable String build,
        String deviceClass,
        @Nullable String sessionId,
        @Nullable String trigger,
        long uploadedBytes,
        @Nullable String error) {

    static Dump of(ResultSet row) throws SQLException {
        return new Dump(
                row.getObject("id", UUID.class),
                DumpStatus.valueOf(row.getString("status")),
                Rows.instant(row, "received_at"),
                row.getObject("finished_at") == null ? null : Rows.instant(row, "finished_at"),
                row.getString("app_version"),
                row.getString("build"),
                row.getString("device_class"),
                row.getString("session_id"),
                row.getString("trigger"),
                row.getLong("uploaded_bytes"),
                row.getString("error"));
    }
}
