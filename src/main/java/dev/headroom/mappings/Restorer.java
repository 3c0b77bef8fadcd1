package dev.headroom.mappings;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Stored traces and stacks of one version, with its mapping's names. Without a mapping they stay as they are. */
public final class Restorer {
    private static final Logger log = LoggerFactory.getLogger(Restorer.class);

    private final long mappingId;
    private final @Nullable Mapping mapping;

    private final Cache<String, String> stacks = Caffeine.newBuilder()
            .maximumWeight(1 << 20)
            .weigher((String raw, String restored) -> raw.length() + restored.length())
            .build();

    Restorer(long mappingId, @Nullable Mapping mapping) {
        this.mappingId = mappingId;
        this.mapping = mapping;
    }

    public LeakTrace trace(String storedText) {
        return restored(LeakCanaryText.parse(storedText).get(0));
    }

    public String className(String raw) {
        return attempt(raw, names -> names.className(raw));
    }

    public String stack(String raw) {
        return attempt(raw, names -> requireNonNull(stacks.get(raw, names::restoreStack)));
    }

    public Oom oom(Oom raw) {
        return raw.stackTrace() == null
                ? raw
                : new Oom(
                        raw.at(),
                        raw.kind(),
                        raw.requestedBytes(),
                        raw.growthLimitBytes(),
                        raw.message(),
                        stack(raw.stackTrace()),
                        raw.fatal(),
                        raw.screen());
    }

    @Nullable
    Mapping mapping() {
        return mapping;
    }

    public long mappingId() {
        return mappingId;
    }

    private LeakTrace restored(LeakTrace raw) {
        return attempt(raw, names -> names.restore(raw));
    }

    /** Both the text and the mapping come from outside. One odd pair must not block the queue or a report. */
    public <T> T attempt(T raw, Function<Mapping, T> restore) {
        try {
            return mapping == null ? raw : restore.apply(mapping);
        } catch (DataAccessException e) {
            throw e;
        } catch (RuntimeException e) {
            log.warn("Mapping {} could not restore a trace, which keeps its names", mappingId, e);
            return raw;
        }
    }
}
