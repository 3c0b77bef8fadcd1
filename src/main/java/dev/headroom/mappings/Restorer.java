package dev.headroom.mappings;

import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.LeakTrace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/**
 * Gives stored traces and stacks the names of one mapping. Without a mapping they stay as they are. A mapping stays
 * whole for an hour after it is replaced or deleted.
 */
public final class Restorer {
    /** The id of no mapping. Later uploads have higher ids. */
    public static final long NO_MAPPING = 0;

    static final Restorer UNMAPPED = new Restorer(NO_MAPPING, null);

    private static final Logger log = LoggerFactory.getLogger(Restorer.class);

    private final long mappingId;
    private final @Nullable Mapping mapping;

    Restorer(long mappingId, @Nullable Mapping mapping) {
        this.mappingId = mappingId;
        this.mapping = mapping;
    }

    public long mappingId() {
        return mappingId;
    }

    public LeakTrace trace(LeakTrace raw) {
        return attempt(raw, names -> names.restore(raw));
    }

    public String className(String raw) {
        return attempt(raw, names -> names.className(raw));
    }

    public String stack(String raw) {
        return attempt(raw, names -> names.restoreStack(raw));
    }

    /** Both the text and the mapping come from outside. One odd pair must not cost a report its group, or an answer. */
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
