package dev.headroom.audit;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One call that changed something, or may have. */
record AuditEntry(
        UUID id,
        Instant at,

        @Schema(description = "A token's id, admin-token, or person: and the provider's subject")
        String callerId,

        @Nullable String callerName,
        @Nullable String app,
        String method,
        String path,

        @Schema(description = "What was set or made. A value that may be secret or personal is …")
        Map<String, String> details,

        @Schema(description = "Of the answer. Absent while the call runs, or if its replica died") @Nullable
        Integer status) {}
