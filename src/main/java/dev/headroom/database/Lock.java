package dev.headroom.database;

import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * An advisory lock, for work that one replica does at a time. It lasts until the caller's transaction ends.
 *
 * @param name what replicas know it by, those of the last release too
 */
public record Lock(String name) {
    public static final Lock PARTITIONS = new Lock("PARTITIONS");
    public static final Lock EXPIRY = new Lock("EXPIRY");
    public static final Lock ROLLUP = new Lock("ROLLUP");

    /** Waits until nobody else holds it. */
    public void take(JdbcClient jdbc) {
        call(jdbc, "pg_advisory_xact_lock").query(row -> {});
    }

    /** Waits until nobody holds it alone. Any number can share it. */
    public void share(JdbcClient jdbc) {
        call(jdbc, "pg_advisory_xact_lock_shared").query(row -> {});
    }

    public boolean tryTake(JdbcClient jdbc) {
        return call(jdbc, "pg_try_advisory_xact_lock").query(Boolean.class).single();
    }

    /** The schema is part of the key, so that two installs can share a database. */
    private JdbcClient.StatementSpec call(JdbcClient jdbc, String function) {
        return jdbc.sql("select " + function + "(hashtext(current_schema()), hashtext(?))")
                .param(name);
    }
}
