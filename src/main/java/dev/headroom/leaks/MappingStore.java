package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Rows;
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
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Adds, replaces and removes mappings. */
@Component
class MappingStore {
    /** The text that one statement carries. Each commits alone, so a slow upload holds no connection. */
    private static final int CHUNK_CHARACTERS = 1 << 20;

    record Stored(String version, int classes, Instant uploadedAt) {}

    private final JdbcTemplate template;
    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final RegroupQueue queue;

    MappingStore(JdbcTemplate template, JdbcClient jdbc, TransactionTemplate transaction, RegroupQueue queue) {
        this.template = template;
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.queue = queue;
    }

    /** Nothing reads the new mapping until all of it is stored. After a failure, the old one stays in use. */
    Stored put(Build build, InputStream file) throws IOException {
        long id = jdbc.sql(
                        "insert into mappings (app_number, app_version, discard_at) values (?, ?, now() + interval '1 day') returning id")
                .params(build.app(), build.version())
                .query(Long.class)
                .single();
        int classes;
        try {
            var sections = new SectionWriter(id);
            classes = MappingSplitter.split(file, sections::add).classes();
            sections.flush();
        } catch (IOException | RuntimeException e) {
            jdbc.sql("delete from mappings where id = ?").param(id).update();
            throw e;
        }
        return transaction.execute(status -> {
            retire(build);
            queue.addAll(build);
            return jdbc.sql(
                            "update mappings set classes = ?, uploaded_at = now(), discard_at = null where id = ? returning *")
                    .params(classes, id)
                    .query((row, i) -> stored(row))
                    .single();
        });
    }

    /** False if the version has no mapping. */
    boolean delete(Build build) {
        return transaction.execute(status -> {
            boolean found = retire(build);
            if (found) {
                queue.addAll(build);
            }
            return found;
        });
    }

    /** Newest first. */
    List<Stored> list(App app) {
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

    private boolean retire(Build build) {
        LeakLock.GROUPS.take(jdbc);
        return jdbc.sql(
                                "update mappings set discard_at = now() + interval '1 hour' where app_number = ? and app_version = ? and discard_at is null")
                        .params(build.app(), build.version())
                        .update()
                > 0;
    }

    private static Stored stored(ResultSet row) throws SQLException {
        return new Stored(row.getString("app_version"), row.getInt("classes"), Rows.instant(row, "uploaded_at"));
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
            insert.run(template, chunk);
            chunk.clear();
            characters = 0;
        }
    }
}
