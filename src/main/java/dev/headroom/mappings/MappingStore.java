package dev.headroom.mappings;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.http.Refusal;
import dev.headroom.mapping.MappingSection;
import dev.headroom.mapping.MappingSplitter;
import dev.headroom.releases.Build;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Adds, replaces and removes mappings. */
@Component
class MappingStore implements AppTable.Owner {
    /** The text that one statement carries. Each commits alone, so a slow upload holds no connection. */
    private static final int CHUNK_CHARACTERS = 1 << 20;

    private static final String IN_USE_FOR_BUILD =
            "app_number = ? and app_version = ? and build is not distinct from ? and discard_at is null";

    /**
     * A mapping in use.
     *
     * @param build null if it serves all builds of the version that have none of their own
     * @param mapId R8's id of the build, where the file has one
     */
    record StoredMapping(
            String version,
            @Nullable String build,
            @Nullable String mapId,
            int classes,
            Instant uploadedAt) {}

    /** What tells whether an upload may take a mapping's place. */
    private record Incumbent(long id, @Nullable String mapId, boolean used) {
        /** Unless R8's ids tell two builds apart, a mapping that has named nothing yet is taken to be a draft. */
        boolean givesWayTo(@Nullable String newMapId) {
            return !used && (mapId == null || newMapId == null || mapId.equals(newMapId));
        }
    }

    private final JdbcTemplate bulk;
    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final GroupingQueue queue;

    MappingStore(JdbcTemplate bulk, JdbcClient jdbc, TransactionTemplate transaction, GroupingQueue queue) {
        this.bulk = bulk;
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.queue = queue;
    }

    /**
     * Nothing reads the new mapping until all of it is stored. After a failure, the old one stays in use.
     *
     * @param replace whether the caller means to rename the reports that another mapping has named
     */
    StoredMapping put(Build build, InputStream file, boolean replace) throws IOException {
        long id = jdbc.sql(
                        "insert into mappings (app_number, app_version, build, discard_at) values (?, ?, ?, now() + interval '1 day') returning id")
                .param(build.app())
                .param(build.version())
                .param(build.name())
                .query(Long.class)
                .single();
        try {
            var sections = new SectionWriter(id);
            MappingSplitter.Summary summary = MappingSplitter.split(file, sections::add);
            sections.flush();
            return transaction.execute(status -> {
                lock(build);
                Optional<Incumbent> old = incumbent(build);
                if (!replace
                        && old.isPresent()
                        && !old.get().givesWayTo(summary.mapId())
                        && !checksum(old.get().id()).equals(checksum(id))) {
                    throw conflict(build);
                }
                retire(build);
                queue.addVersion(build.app(), build.version());
                return jdbc.sql(
                                "update mappings set classes = ?, map_id = ?, used = ?, uploaded_at = now(), discard_at = null where id = ? returning *")
                        .param(summary.classes())
                        .param(summary.mapId())
                        .param(old.map(Incumbent::used).orElse(false))
                        .param(id)
                        .query((row, i) -> stored(row))
                        .single();
            });
        } catch (IOException | RuntimeException e) {
            jdbc.sql("delete from mappings where id = ? and discard_at is not null")
                    .param(id)
                    .update();
            throw e;
        }
    }

    /** False if the build has no mapping. */
    boolean delete(Build build) {
        return transaction.execute(status -> {
            lock(build);
            boolean found = retire(build);
            if (found) {
                queue.addVersion(build.app(), build.version());
            }
            return found;
        });
    }

    /** Newest first. */
    List<StoredMapping> list(App app) {
        return jdbc.sql("select * from mappings where app_number = ? and discard_at is null order by uploaded_at desc")
                .param(app.number())
                .query((row, i) -> stored(row))
                .list();
    }

    /** Frees the space of replaced mappings, and of uploads that a crash cut short. One at a time, as each is large. */
    @Scheduled(initialDelay = 5, fixedDelay = 10, timeUnit = TimeUnit.MINUTES)
    void discard() {
        String oldest = "select id from mappings where discard_at < now() limit 1 for update skip locked";
        while (jdbc.sql("delete from mappings where id = (" + oldest + ")").update() > 0) {}
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(
                new AppTable(
                        "mapping_sections", "mapping_id in (select id from mappings where app_number = :app)", 2000),
                new AppTable("mappings", 1));
    }

    private Optional<Incumbent> incumbent(Build build) {
        return ofBuild("select * from mappings where", build)
                .query((row, i) -> new Incumbent(row.getLong("id"), row.getString("map_id"), row.getBoolean("used")))
                .optional();
    }

    /** The same for the same file, however it was encoded or compressed. */
    private String checksum(long id) {
        return jdbc.sql("select sum(hashtextextended(text, 0))::text from mapping_sections where mapping_id = ?")
                .param(id)
                .query(String.class)
                .single();
    }

    /** R8 reuses its short names, so another build's mapping would give this one's reports names that look right. */
    private static Refusal conflict(Build build) {
        return new Refusal(
                HttpStatus.CONFLICT,
                describe(build) + " already has another mapping, and this one would rename its reports. Upload each"
                        + " build's with ?build=, as its batches give it in app.build. To correct a wrong upload, add replace=true.");
    }

    static String describe(Build build) {
        return "Version " + build.version() + (build.name() == null ? "" : ", build " + build.name() + ",");
    }

    private void lock(Build build) {
        new Lock("MAPPINGS " + build.app()).take(jdbc);
    }

    private boolean retire(Build build) {
        return ofBuild("update mappings set discard_at = now() + interval '1 hour' where", build)
                        .update()
                > 0;
    }

    private JdbcClient.StatementSpec ofBuild(String start, Build build) {
        return jdbc.sql(start + " " + IN_USE_FOR_BUILD)
                .param(build.app())
                .param(build.version())
                .param(build.name());
    }

    private static StoredMapping stored(ResultSet row) throws SQLException {
        return new StoredMapping(
                row.getString("app_version"),
                row.getString("build"),
                row.getString("map_id"),
                row.getInt("classes"),
                Rows.instant(row, "uploaded_at"));
    }

    private final class SectionWriter {
        private final BulkInsert.Statement<MappingSection> insert;
        private final List<MappingSection> chunk = new ArrayList<>();
        private int characters;

        SectionWriter(long id) {
            insert = new BulkInsert<MappingSection>("mapping_sections")
                    .bigint("mapping_id", section -> id)
                    .text("obfuscated_name", MappingSection::obfuscatedName)
                    .text("original_name", MappingSection::originalName)
                    .text("text", MappingSection::text)
                    .build();
        }

        void add(MappingSection section) {
            chunk.add(section);
            characters += section.text().length();
            if (characters >= CHUNK_CHARACTERS) {
                flush();
            }
        }

        void flush() {
            insert.run(bulk, chunk);
            chunk.clear();
            characters = 0;
        }
    }
}
