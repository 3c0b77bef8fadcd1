package dev.headroom.database;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** The connections of each {@link Pool}. */
@Component
public final class Pools implements AutoCloseable {
    /** The pools are seldom all busy, and replicas share what the server allows. So each soon shrinks to one. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    /** A probe waits four or five seconds for its answer, and two may go on getting a connection. */
    private static final String HEALTH_TIMEOUT_SECONDS = "2";

    /** Text takes a few times its bytes on the way to an answer: as the driver's rows, as strings, and restored. */
    private static final long LARGEST_RESULT_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final Set<Pool> OF_READINGS = Set.of(Pool.REPORTS, Pool.HELPERS, Pool.FLEET, Pool.LOOKOUT);

    private final Map<Pool, HikariDataSource> pools = new ConcurrentHashMap<>();
    private final ExecutorService helpers =
            Executors.newFixedThreadPool(Pool.HELPERS.size(), new CustomizableThreadFactory("report-helper-"));

    Pools(DatabaseAddress address, Environment settings, MeterRegistry meters) throws SQLException {
        TransactionPooling.refuse(address.unpooled());
        for (Pool pool : Pool.values()) {
            HikariConfig config = address.poolConfig();
            Binder.get(settings).bind("spring.datasource.hikari", Bindable.ofInstance(config));
            config.setPoolName(pool.name().toLowerCase(Locale.ROOT));
            config.setMaximumPoolSize(pool.size());
            if (pool.size() > 1) {
                config.setIdleTimeout(IDLE_TIMEOUT.toMillis());
            }
            config.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(meters));
            config.setExceptionOverride(new Failover());
            if (pool == Pool.HEALTH) {
                config.addDataSourceProperty("socketTimeout", HEALTH_TIMEOUT_SECONDS);
                // Without it, each probe that gave up on a lock would leave a backend waiting for that lock.
                config.setConnectionInitSql(config.getConnectionInitSql() + "; set lock_timeout = '1s'");
            } else if (OF_READINGS.contains(pool)) {
                config.addDataSourceProperty("socketFactory", MeteredSockets.class.getName());
                config.addDataSourceProperty("maxResultBuffer", String.valueOf(LARGEST_RESULT_BYTES));
                // A plan made without its parameters takes any window for a 200th of the rows, and any app for an
                // average one. It would then read a month's index in place of a small sample.
                config.setConnectionInitSql(
                        config.getConnectionInitSql() + "; set plan_cache_mode = force_custom_plan");
            }
            pools.put(pool, new HikariDataSource(config));
        }
    }

    /** Sends all of this thread's statements over one connection, until the result is closed. */
    public Reading beginReading(Pool pool) {
        var received = new ReceivedBytes(pool);
        // The other pools' work already runs for many apps at once.
        return new Reading(
                of(pool),
                received,
                pool == Pool.REPORTS ? new Helpers(helpers, of(Pool.HELPERS), received) : null,
                null);
    }

    DataSource dataSource() {
        return new AbstractDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                Reading reading = Reading.current();
                return reading != null
                        ? reading.connection()
                        : of(Pool.current()).getConnection();
            }

            @Override
            public Connection getConnection(String user, String password) throws SQLException {
                throw new SQLException("The pools have one user");
            }
        };
    }

    @Override
    public void close() {
        helpers.shutdown();
        pools.values().forEach(HikariDataSource::close);
    }

    private HikariDataSource of(Pool pool) {
        return requireNonNull(pools.get(pool));
    }

    /**
     * A demoted primary keeps its connections open, and they pass every test but a write. So once any write is refused,
     * all pools start anew, and find the new primary.
     */
    private final class Failover implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            if (DatabaseFailure.READ_ONLY.caused(failure)) {
                pools.values().forEach(pool -> pool.getHikariPoolMXBean().softEvictConnections());
            }
            return SQLExceptionOverride.Override.CONTINUE_EVICT;
        }
    }
}
