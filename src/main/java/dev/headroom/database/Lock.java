package dev.headroom.database;

import org.springframework.jdbc.core.simple.JdbcClient;

/** Work that one replica does at a time. Each lock lasts until the caller's transaction ends. */
public enum Lock {
    PARTITIONS,
    EXPIRY,
    ROLLUP;

    // The schema is part of the key, so that two installs can share a database.
    private static final String KEY = "(hashtext(current_schema()), hashtext(?))";

    public boolean tryTake(JdbcClient jdbc) {
        return jdbc.sql("select pg_try_advisory_xact_lock" + KEY)
                .param(name())
                .query(Boolean.class)
                .single();
    }

    public void take(JdbcClient jdbc) {
        jdbc.sql("select pg_advisory_xact_lock" + KEY).param(name()).query(row -> {});
    }
}
