package dev.headroom.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/**
 * Refuses a pooler that lends its server connections by the transaction. Headroom prepares statements, and sets for
 * each connection that commits are durable. Behind such a pooler the first would fail, and the second would reach other
 * clients and miss Headroom.
 */
final class TransactionPooling {
    private TransactionPooling() {}

    /**
     * No pooler announces itself, but it shows in who answers. One that reuses its last server connection gives two
     * clients the same backend, and one that goes round gives one client two.
     */
    static void refuse(DataSource database) throws SQLException {
        try (Connection one = database.getConnection();
                Connection other = database.getConnection()) {
            int first = backend(one);
            if (backend(one) != first || backend(other) == first || backend(one) != first) {
                throw new IllegalStateException("The database is behind a pooler in transaction mode, where Headroom's"
                        + " prepared statements and session settings don't hold. Point SPRING_DATASOURCE_URL at"
                        + " PostgreSQL itself, or give Headroom's database pool_mode=session in PgBouncer.");
            }
        }
    }

    private static int backend(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            row.next();
            return row.getInt(1);
        }
    }
}
