package dev.headroom.database;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A table with rows of an app that outlast its sessions.
 *
 * @param condition picks the rows of the app {@code :app}
 */
public record AppTable(String name, String condition, int rowsAtOnce) {
    /** A bean that names its tables, so that a deleted app's rows can be swept from them, in this order. */
    public interface Owner {
        List<AppTable> appTables();
    }

    /** For a table with an {@code app_number} column. */
    public AppTable(String name, int rowsAtOnce) {
        this(name, "app_number = :app", rowsAtOnce);
    }

    /**
     * False if it found none. A row that is locked belongs to a latecomer. Waiting for it could deadlock, so it is left
     * to the next sweep.
     */
    public boolean deleteSome(JdbcClient jdbc, int app) {
        // A ctid is unique only within a partition. The last condition is the one that finds the rows quickly.
        String sql = """
                with doomed as (select tableoid, ctid from %s where %s limit %d for update skip locked)
                delete from %s where (tableoid, ctid) in (table doomed) and ctid = any(array(select ctid from doomed))""".formatted(name, condition, rowsAtOnce, name);
        return jdbc.sql(sql).param("app", app).update() > 0;
    }
}
