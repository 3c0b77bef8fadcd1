package dev.headroom.leaks;

import org.springframework.jdbc.core.simple.JdbcClient;

/** Advisory locks that last until the caller's transaction ends. Take them after any session's lock. */
enum LeakLock {
    /**
     * Ingest shares it while it looks for a mapping and adds to groups. Swapping a mapping and moving reports take it
     * alone, for a few statements, so that no report misses a mapping or joins a group that is being deleted.
     */
    GROUPS,
    /** One replica regroups at a time, so the newest mapping has the last word. */
    REGROUPING;

    void take(JdbcClient jdbc) {
        call(jdbc, "pg_advisory_xact_lock").query(row -> {});
    }

    void share(JdbcClient jdbc) {
        call(jdbc, "pg_advisory_xact_lock_shared").query(row -> {});
    }

    boolean tryTake(JdbcClient jdbc) {
        return call(jdbc, "pg_try_advisory_xact_lock").query(Boolean.class).single();
    }

    private JdbcClient.StatementSpec call(JdbcClient jdbc, String function) {
        return jdbc.sql("select " + function + "(hashtext(current_schema()), hashtext(?))")
                .param("LEAK_" + name());
    }
}
