package dev.headroom.dumps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;
import org.springframework.stereotype.Component;

/**
 * Stored mappings as files for the analysing child, which has no database. Methods are most of a mapping and of no use
 * to it, so without them and gzipped a file is small enough to keep for the next dump of its build.
 */
@Component
class ChildMappings {
    static final byte[] NONE = new byte[0];

    private static final long CACHED_BYTES = 32 << 20;

    private final LoadingCache<Long, byte[]> files;

    ChildMappings(Mappings mappings) {
        files = Caffeine.newBuilder()
                .maximumWeight(CACHED_BYTES)
                .weigher((Long id, byte[] file) -> file.length)
                .expireAfterAccess(Duration.ofMinutes(10))
                .build(id -> write(mappings, id));
    }

    byte[] file(long mappingId) {
        return mappingId == Restorer.NO_MAPPING ? NONE : files.get(mappingId);
    }

    private static byte[] write(Mappings mappings, long id) {
        var file = new ByteArrayOutputStream();
        try (var text = new PrintWriter(new GZIPOutputStream(file), false, UTF_8)) {
            mappings.forEachClass(
                    id, section -> text.println(section.withoutMethods().text()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }
}
