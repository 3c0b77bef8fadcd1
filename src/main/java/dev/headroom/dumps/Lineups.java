package dev.headroom.dumps;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Stores each dump's {@link Lineup}. */
@Component
public class Lineups {
    /** A mapping has given some of a dump's suspects new signatures. Its listeners run in that transaction. */
    public record SuspectsRenamed(int appNumber, Map<String, String> newByOld) {}

    private final JdbcClient jdbc;
    private final ApplicationEventPublisher events;

    Lineups(JdbcClient jdbc, ApplicationEventPublisher events) {
        this.jdbc = jdbc;
        this.events = events;
    }

    /** Empty if the dump has no result, or has just been deleted. */
    public Optional<Lineup> of(UUID dump) {
        return jdbc.sql("select suspects from dump_results where dump_id = ? and suspects is not null")
                .param(dump)
                .query((row, i) -> JsonMapper.shared().readValue(row.getString(1), Lineup.class))
                .optional();
    }

    /** In the transaction that stores the dump's result, or signs it anew. */
    void save(UUID dump, Lineup lineup) {
        of(dump).map(lineup::renamedFrom)
                .ifPresent(renamed -> events.publishEvent(new SuspectsRenamed(appOf(dump), renamed)));
        jdbc.sql("update dump_results set suspects = ? where dump_id = ?")
                .params(JsonMapper.shared().writeValueAsString(lineup), dump)
                .update();
        List<Suspect> suspects = lineup.suspects();
        jdbc.sql("""
                        insert into dump_suspects (dump_id, signatures, heap_bytes, native_bytes) values (?, ?, ?, ?)
                        on conflict (dump_id) do update
                        set signatures = excluded.signatures, heap_bytes = excluded.heap_bytes, native_bytes = excluded.native_bytes""")
                .param(dump)
                .param(suspects.stream().map(Suspect::signature).toArray(String[]::new))
                .param(suspects.stream().mapToLong(Suspect::heapBytes).toArray())
                .param(suspects.stream().mapToLong(Suspect::nativeBytes).toArray())
                .update();
    }

    private int appOf(UUID dump) {
        return jdbc.sql("select app_number from heap_dumps where id = ?")
                .param(dump)
                .query(Integer.class)
                .single();
    }
}
