package dev.headroom.database;

import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class DatabaseConfiguration {
    @Bean
    @ConditionalOnExpression("environment.getProperty('spring.datasource.url', '').isBlank()")
    EmbeddedPostgres embeddedPostgres(DataFolder folder) throws IOException {
        return new EmbeddedPostgres(folder);
    }

    @Bean
    DatabaseAddress databaseAddress(Optional<EmbeddedPostgres> embedded, DataSourceProperties external) {
        return embedded.map(EmbeddedPostgres::address)
                .orElseGet(() ->
                        new DatabaseAddress(external.determineUrl(), external.getUsername(), external.getPassword()));
    }

    @Bean
    DataSource dataSource(Pools pools) {
        return pools.dataSource();
    }

    @Bean
    FlywayConfigurationCustomizer migrationsWithoutTimeLimits(DatabaseAddress address) {
        return flyway -> flyway.dataSource(address.unpooled());
    }

    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }
}
