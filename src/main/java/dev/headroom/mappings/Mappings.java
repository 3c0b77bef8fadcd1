package dev.headroom.mappings;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.apps.App;
import dev.headroom.mapping.Mapping;
import dev.headroom.mapping.MappingSection;
import dev.headroom.releases.Build;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the R8 mapping of a version. The mapping stays in the database, and classes are loaded as they are needed. */
@Component
public class Mappings {
    /** The id of no mapping. Later uploads have higher ids. */
    public static final long NONE = 0;

    private static final Restorer UNMAPPED = new Restorer(NONE, null);

    private final JdbcClient jdbc;

    /** By id. What an id stands for never changes, so no replica has anything to invalidate. */
    private final LoadingCache<Long, Restorer> loaded;

    Mappings(JdbcClient jdbc) {
        this.jdbc = jdbc;
        loaded = Caffeine.newBuilder()
                .maximumSize(8)
                .expireAfterAccess(Duration.ofMinutes(10))
                .build(id -> new Restorer(id, Mapping.of(names -> sections(id, names))));
    }

    /** It stays whole for an hour after it is replaced or deleted. */
    public Optional<Mapping> find(App app, String version) {
        return Optional.ofNullable(restorer(app, version).mapping());
    }

    public Restorer restorer(App app, String version) {
        return restorer(new Build(app.number(), version));
    }

    public Restorer restorer(Build build) {
        long id = idOf(build);
        return id == NONE ? UNMAPPED : requireNonNull(loaded.get(id));
    }

    public long idOf(Build build) {
        return jdbc.sql("select id from mappings where app_number = ? and app_version = ? and discard_at is null")
                .params(build.app(), build.version())
                .query(Long.class)
                .optional()
                .orElse(NONE);
    }

    /** Changes whenever some app's mapping comes, is replaced or goes. */
    public String revision() {
        return jdbc.sql(
                        "select md5(coalesce(string_agg(id::text, ' ' order by id), '')) from mappings where discard_at is null")
                .query(String.class)
                .single();
    }

    private List<MappingSection> sections(long id, Set<String> obfuscatedNames) {
        return jdbc.sql(
                        "select obfuscated_name, original_name, text from mapping_sections where mapping_id = ? and obfuscated_name = any(?)")
                .params(id, obfuscatedNames.toArray(String[]::new))
                .query((row, i) -> new MappingSection(row.getString(1), row.getString(2), row.getString(3)))
                .list();
    }
}
