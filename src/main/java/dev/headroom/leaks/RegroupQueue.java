package dev.headroom.leaks;

import dev.headroom.database.BulkInsert;
import dev.headroom.ooms.BlamedStack;
import dev.headroom.releases.Build;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The batches whose reports wait to be grouped by their version's mapping. It works in the caller's transaction. */
@Component
class RegroupQueue {
    record Entry(Build build, UUID sessionKey, long batchId) {}

    private static final BulkInsert.Statement<Entry> INSERT = new BulkInsert<Entry>("regroup_queue")
            .integer("app_number", entry -> entry.build().app())
            .text("app_version", entry -> entry.build().version())
            .uuid("session_key", Entry::sessionKey)
            .bigint("batch_id", Entry::batchId)
            .build();

    private static final String ADD_BATCHES = """
            insert into regroup_queue (app_number, app_version, session_key, batch_id)
            select app_number, app_version, session_key, batch_id from leaks where app_number = :app and app_version = :version
            union
            select s.app_number, s.app_version, o.session_key, o.batch_id from ooms o join sessions s on s.key = o.session_key
            where o.app_number = :app and s.app_version = :version and\s""" + BlamedStack.CONDITION;

    private final JdbcTemplate template;
    private final JdbcClient jdbc;

    RegroupQueue(JdbcTemplate template, JdbcClient jdbc) {
        this.template = template;
        this.jdbc = jdbc;
    }

    void add(List<Entry> entries) {
        INSERT.run(template, entries);
    }

    /** Quick, since the version's batches are looked up only when its turn comes. */
    void addAll(Build build) {
        jdbc.sql("insert into regroup_queue (app_number, app_version) values (?, ?)")
                .params(build.app(), build.version())
                .update();
    }

    boolean isEmpty() {
        return jdbc.sql("select id from regroup_queue order by id desc limit 1")
                .query()
                .listOfRows()
                .isEmpty();
    }

    /** Removes the newest, so that fresh reports don't wait behind a long regrouping. */
    List<Entry> take(int most) {
        List<Entry> entries = new ArrayList<>();
        Set<Build> whole = new HashSet<>();
        jdbc.sql(
                        "delete from regroup_queue where id = any(array(select id from regroup_queue order by id desc limit ?)) returning *")
                .param(most)
                .query((RowCallbackHandler) row -> {
                    UUID sessionKey = row.getObject("session_key", UUID.class);
                    if (sessionKey == null) {
                        whole.add(Build.fromRow(row));
                    } else {
                        entries.add(new Entry(Build.fromRow(row), sessionKey, row.getLong("batch_id")));
                    }
                });
        whole.forEach(build -> jdbc.sql(ADD_BATCHES)
                .param("app", build.app())
                .param("version", build.version())
                .update());
        return entries;
    }
}
