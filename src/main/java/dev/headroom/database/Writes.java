package dev.headroom.database;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Statements that go to PostgreSQL together. Waking the server, and being woken, costs as much as a small statement.
 */
public final class Writes {
    private final List<String> statements = new ArrayList<>();
    private final List<@Nullable Object> parameters = new ArrayList<>();

    public void add(String sql, @Nullable Object... values) {
        statements.add(sql);
        parameters.addAll(Arrays.asList(values));
    }

    /** Runs them in order, in the caller's transaction. */
    public void send(JdbcTemplate jdbc) {
        if (!statements.isEmpty()) {
            jdbc.update(String.join(";", statements), statement -> {
                for (int i = 0; i < parameters.size(); i++) {
                    statement.setObject(i + 1, parameters.get(i));
                }
            });
        }
    }
}
