package dev.headroom.ingest;

import dev.headroom.database.Partitions;
import dev.headroom.database.Pool;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;

/** Readiness: whether a batch could be stored now. That a connection answers is not enough. */
@Component
class IngestHealthIndicator implements HealthIndicator {
    private static final Logger log = LoggerFactory.getLogger(IngestHealthIndicator.class);

    private final Funnel funnel;
    private final Partitions partitions;
    private long checkedAtNanos = System.nanoTime();
    private Optional<String> trouble = Optional.empty();

    IngestHealthIndicator(Funnel funnel, Partitions partitions) {
        this.funnel = funnel;
        this.partitions = partitions;
    }

    /** Anybody may ask, and there is one connection. So those who ask during a check share its result. */
    @Override
    public Health health() {
        long askedAtNanos = System.nanoTime();
        synchronized (this) {
            if (checkedAtNanos - askedAtNanos <= 0) {
                Optional<String> found = funnel.trouble().or(() -> Pool.HEALTH.serve(this::databaseTrouble));
                if (!found.equals(trouble)) {
                    found.ifPresentOrElse(cause -> log.warn("Not ready: {}", cause), () -> log.info("Ready again"));
                }
                trouble = found;
                checkedAtNanos = System.nanoTime();
            }
            return trouble.map(cause -> Health.down().withDetail("cause", cause))
                    .orElseGet(Health::up)
                    .build();
        }
    }

    private Optional<String> databaseTrouble() {
        try {
            partitions.requireWritable();
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(NestedExceptionUtils.getMostSpecificCause(e).toString());
        }
    }
}
