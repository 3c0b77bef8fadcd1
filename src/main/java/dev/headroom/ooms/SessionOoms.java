package dev.headroom.ooms;

import dev.headroom.database.Rows;
import dev.headroom.mappings.Mappings;
import dev.headroom.releases.Build;
import dev.headroom.store.EventReader;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import dev.headroom.texts.SharedTexts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The OOMs of single sessions. */
@Component
public class SessionOoms {
    private record Stored(Oom withoutStack, @Nullable UUID stackDigest) {}

    private final JdbcClient jdbc;
    private final SharedTexts texts;
    private final Mappings mappings;

    SessionOoms(JdbcClient jdbc, SharedTexts texts, Mappings mappings) {
        this.jdbc = jdbc;
        this.texts = texts;
        this.mappings = mappings;
    }

    /**
     * In time order, with their names restored. An app that catches OOMs in a loop can report thousands, so the fatal
     * ones have the first claim to a place in the list, and to a stack.
     */
    public List<Oom> of(StoredSession session) {
        List<Stored> stored = jdbc.sql(
                        "select * from ooms where session_key = ? order by fatal desc, at, position limit ?")
                .params(session.key(), EventReader.MAX_REPORTS)
                .query((row, i) -> new Stored(oom(row), row.getObject("stack_digest", UUID.class)))
                .list();
        var stacks = new ShownStacks(texts, mappings);
        List<Oom> ooms = new ArrayList<>();
        for (Stored each : stored) {
            Oom oom = each.withoutStack();
            Optional<String> stack = stacks.hasRoom()
                    ? stacks.read(Build.of(session), each.stackDigest(), oom.message())
                            .filter(stacks::admit)
                    : Optional.empty();
            ooms.add(stack.map(oom::withStackTrace).orElse(oom));
        }
        ooms.sort(Comparator.comparingLong(Oom::at));
        return ooms;
    }

    private static Oom oom(ResultSet row) throws SQLException {
        return new Oom(
                Rows.millis(row, "at"),
                OomKind.of(row.getString("kind")),
                Rows.optionalLong(row, "requested_bytes"),
                Rows.optionalLong(row, "growth_limit_bytes"),
                row.getString("message"),
                null,
                row.getBoolean("fatal"),
                row.getString("screen"));
    }
}
