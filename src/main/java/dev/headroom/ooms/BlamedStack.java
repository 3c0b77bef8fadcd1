package dev.headroom.ooms;

import dev.headroom.art.OomStacks;
import dev.headroom.telemetry.OomKind;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** An OOM whose stack names the culprit, and the signature that it is grouped by: null if the stack has no frames. */
public record BlamedStack(
        UUID sessionKey,
        long batchId,
        int position,
        @Nullable String signature) {
    /** The rows of {@code ooms} that have such a stack. */
    public static final String CONDITION = Stream.of(OomKind.values())
            .filter(OomKind::stackIsToBlame)
            .map(kind -> "'" + kind + "'")
            .collect(Collectors.joining(", ", "stack_trace is not null and kind in (", ")"));

    public static BlamedStack of(UUID sessionKey, long batchId, int position, String stackTrace) {
        List<String> frames = OomStacks.blamedFrames(stackTrace);
        String signature = frames.isEmpty()
                ? null
                : DigestUtils.sha256Hex(String.join("\n", frames)).substring(0, 16);
        return new BlamedStack(sessionKey, batchId, position, signature);
    }

    public static void save(JdbcTemplate jdbc, List<BlamedStack> stacks) {
        jdbc.batchUpdate(
                "update ooms set stack_signature = ? where session_key = ? and batch_id = ? and position = ?",
                stacks,
                1000,
                (statement, stack) -> {
                    statement.setString(1, stack.signature());
                    statement.setObject(2, stack.sessionKey());
                    statement.setLong(3, stack.batchId());
                    statement.setInt(4, stack.position());
                });
    }
}
