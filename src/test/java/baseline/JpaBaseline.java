package baseline;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The ingest benchmark's baseline. It is outside dev.headroom, so that Headroom's own scan doesn't find it. */
@SpringBootApplication
@RestController
public class JpaBaseline {
    record Posted(
            Map<String, String> app,
            Map<String, String> device,
            Map<String, String> session,
            List<Event> heapSnapshots,
            List<Event> gcEvents) {}

    @Entity
    @Table(
            name = "events",
            indexes = {@Index(columnList = "session"), @Index(columnList = "at")})
    public static class Event {
        @Id
        @GeneratedValue
        public Long id;

        public String session, version, model, screen, cause;
        public Long at,
                growthLimitBytes,
                usedBytes,
                committedBytes,
                pauseMicros,
                totalMicros,
                freedBytes,
                usedAfterBytes;
        public Boolean foreground;
    }

    private final EntityManager entities;

    JpaBaseline(EntityManager entities) {
        this.entities = entities;
    }

    @PostMapping("/api/v1/batches")
    @Transactional
    public void post(@RequestBody Posted batch) {
        Stream.concat(batch.heapSnapshots().stream(), batch.gcEvents().stream()).forEach(event -> {
            event.session = batch.session().get("id");
            event.growthLimitBytes = Long.valueOf(batch.session().get("growthLimitBytes"));
            event.version = batch.app().get("version");
            event.model = batch.device().get("model");
            entities.persist(event);
        });
    }

    @Bean
    static SecurityFilterChain open(HttpSecurity http) {
        return http.securityMatcher("/nothing").build();
    }

    public static void main(String[] args) {
        SpringApplication.run(JpaBaseline.class, args);
    }
}
