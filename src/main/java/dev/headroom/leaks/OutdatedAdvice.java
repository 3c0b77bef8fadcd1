package dev.headroom.leaks;

import dev.headroom.database.Writes;
import dev.headroom.grouping.GroupingQueue;
import dev.headroom.grouping.QueuedReports;
import java.util.List;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * A group's advice is renewed when one of its traces is filed. A change of the own-packages setting should not have to
 * wait for the next report, so each group that was advised under another setting has its newest trace filed again.
 */
@Component
class OutdatedAdvice {
    private record Group(int app, String signature) {}

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final AppCodes codes;

    OutdatedAdvice(JdbcClient jdbc, JdbcTemplate bulk, AppCodes codes) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.codes = codes;
    }

    @EventListener(ApplicationReadyEvent.class)
    void renew() {
        List<Group> outdated = jdbc.sql(
                        "select app_number, signature from leak_groups where own_packages is distinct from ?")
                .param(codes.setting())
                .query((row, i) -> new Group(row.getInt("app_number"), row.getString("signature")))
                .list();
        var writes = new Writes();
        GroupingQueue.add(
                writes,
                GroupingQueue.Subject.LEAKS,
                outdated.stream().flatMap(group -> newest(group).stream()).toList());
        writes.send(bulk);
    }

    private List<QueuedReports> newest(Group group) {
        return jdbc.sql("""
                select l.app_number, l.app_version, s.build, l.session_key, l.batch_id, l.path_digest as digest
                from leaks l join sessions s on s.key = l.session_key
                where l.app_number = ? and signature = ? and path_digest is not null order by at desc limit 1""")
                .params(group.app(), group.signature())
                .query((row, i) -> QueuedReports.fromRow(row))
                .list();
    }
}
