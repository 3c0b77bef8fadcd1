package dev.headroom.mappings;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.mapping.MapIds;
import dev.headroom.mapping.Mapping;
import dev.headroom.mapping.MappingSection;
import dev.headroom.releases.Build;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the R8 mapping of a build. The mapping stays in the database, and classes are loaded as they are needed. */
@Component
public class Mappings {
    private record Candidate(
            long id, @Nullable String build, @Nullable String mapId) {}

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

    /** By the build's own mapping, or else by the one that was uploaded for its whole version. */
    public Restorer restorer(Build build) {
        return restorer(ofBuild(build, candidates(build)));
    }

    public boolean hasOneFor(Build build) {
        return ofBuild(build, candidates(build)).isPresent();
    }

    /** A stack that carries R8's map id takes the mapping with that id, and never one that has another. */
    public Restorer restorerOfStack(Build build, String stack) {
        List<Candidate> candidates = candidates(build);
        Optional<Candidate> ofBuild = ofBuild(build, candidates);
        Optional<String> mapId = MapIds.inStack(stack);
        if (mapId.isEmpty()) {
            return restorer(ofBuild);
        }
        return restorer(candidates.stream()
                .filter(candidate -> mapId.get().equals(candidate.mapId()))
                .findFirst()
                .or(() -> ofBuild.filter(candidate -> candidate.mapId() == null)));
    }

    /** Notes that reports are being grouped by its names, so that no upload replaces it unasked. */
    public void markUsed(Restorer restorer) {
        if (restorer.mappingId() != Restorer.NO_MAPPING) {
            jdbc.sql("update mappings set used = true where id = ? and not used")
                    .param(restorer.mappingId())
                    .update();
        }
    }

    private static Optional<Candidate> ofBuild(Build build, List<Candidate> candidates) {
        return candidates.stream()
                .filter(candidate ->
                        candidate.build() == null || candidate.build().equals(build.name()))
                .findFirst();
    }

    /** Those in use for the version, with the one that names no build last. */
    private List<Candidate> candidates(Build build) {
        return jdbc.sql(
                        "select id, build, map_id from mappings where app_number = ? and app_version = ? and discard_at is null order by build nulls last")
                .params(build.app(), build.version())
                .query((row, i) -> new Candidate(row.getLong("id"), row.getString("build"), row.getString("map_id")))
                .list();
    }

    private Restorer restorer(Optional<Candidate> chosen) {
        return chosen.map(candidate -> loaded.get(candidate.id())).orElse(Restorer.UNMAPPED);
    }

    /** Changes whenever some app's mapping comes, is replaced or goes. */
    public String revision() {
        return jdbc.sql(
                        "select md5(coalesce(string_agg(id::text, ' ' order by id), '')) from mappings where discard_at is null")
                .query(String.class)
                .single();
    }

    /** Reads a whole mapping, a few of its classes at a time. */
    public void forEachClass(long mappingId, Consumer<MappingSection> action) {
        for (List<MappingSection> page = classesAfter(mappingId, ""); !page.isEmpty(); ) {
            page.forEach(action);
            page = classesAfter(mappingId, page.get(page.size() - 1).obfuscatedName());
        }
    }

    private List<MappingSection> classesAfter(long id, String obfuscatedName) {
        return jdbc.sql("""
                        select obfuscated_name, original_name, text from mapping_sections
                        where mapping_id = ? and obfuscated_name > ? and original_name <> ''
                        order by obfuscated_name limit 500""")
                .params(id, obfuscatedName)
                .query(MappingSection.class)
                .list();
    }

    private List<MappingSection> sections(long id, Set<String> obfuscatedNames) {
        return jdbc.sql(
                        "select obfuscated_name, original_name, text from mapping_sections where mapping_id = ? and obfuscated_name = any(?)")
                .params(id, obfuscatedNames.toArray(String[]::new))
                .query((row, i) -> new MappingSection(row.getString(1), row.getString(2), row.getString(3)))
                .list();
    }
}
