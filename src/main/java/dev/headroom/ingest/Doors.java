package dev.headroom.ingest;

import dev.headroom.apps.Credentials;
import dev.headroom.ingest.json.BatchDoor;
import dev.headroom.ingest.otlp.OtlpDoor;
import java.util.function.Function;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Gives each {@link Door} its path. */
@Configuration(proxyBeanMethods = false)
class Doors {
    private final Function<Door, DoorServlet> servlet;

    Doors(Credentials credentials, RateLimits rateLimits, LargeBodies largeBodies, IngestMeters meters) {
        servlet = door -> new DoorServlet(door, credentials, rateLimits, largeBodies, meters);
    }

    @Bean
    ServletRegistrationBean<DoorServlet> batchServlet(BatchDoor door) {
        return new ServletRegistrationBean<>(servlet.apply(door), "/api/v1/batches");
    }

    @Bean
    ServletRegistrationBean<DoorServlet> otlpServlet(OtlpDoor door) {
        return new ServletRegistrationBean<>(servlet.apply(door), "/v1/logs");
    }
}
