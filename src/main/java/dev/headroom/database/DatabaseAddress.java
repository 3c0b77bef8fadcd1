package dev.headroom.database;

import com.zaxxer.hikari.HikariConfig;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Where the database is, and how to sign in. */
final class DatabaseAddress {
    private final String url;

    /** The driver's defaults, which the URL overrides. */
    private final Properties properties = new Properties();

    DatabaseAddress(String url, @Nullable String user, @Nullable String password) {
        this.url = url;
        if (user != null) {
            properties.put("user", user);
        }
        if (password != null) {
            properties.put("password", password);
        }
        properties.put("tcpKeepAlive", "true");
        // Of several hosts, the one that takes writes. Where none does, reports can still be read.
        properties.put("targetServerType", "preferPrimary");
    }

    /** New connections without the pools' time limits, which a migration of a large table would pass. */
    DataSource unpooled() {
        return new DriverManagerDataSource(url, properties);
    }

    HikariConfig poolConfig() {
        var config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setDataSourceProperties(properties);
        return config;
    }
}
