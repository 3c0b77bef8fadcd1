package dev.headroom.recaps;

import dev.headroom.database.AppTable;
import dev.headroom.database.Rows;
import dev.headroom.query.Window;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The table of recaps. It works in the caller's transaction. */
@Component
class StoredRecaps implements AppTable.Owner {
    private static final int FETCHED_AT_ONCE = 16;

    /** Those of one hour or day. */
    record Key(int app, String subject, boolean wholeDay, Instant start) {}

    private final JdbcClient jdbc;

    StoredRecaps(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    static Stream<Instant> hoursIn(Instant from, Instant to) {
        return Stream.iterate(from, hour -> hour.isBefore(to), hour -> hour.plus(1, ChronoUnit.HOURS));
    }

    static Stream<Instant> hoursOf(Instant day) {
        return hoursIn(day, day.plus(1, ChronoUnit.DAYS));
    }

    void readHours(int app, String subject, Collection<Instant> hours, Consumer<byte[]> reader) {
        read(jdbc.sql("""
                select cells from recaps
                where app_number = ? and subject = ? and not whole_day and start = any(?::timestamptz[])""").params(app, subject, asTexts(hours)), reader);
    }

    void readDays(int app, String subject, Window days, Collection<Instant> except, Consumer<byte[]> reader) {
        read(
                jdbc.sql("""
                select cells from recaps
                where app_number = ? and subject = ? and whole_day and start >= ? and start < ? and start <> all(?::timestamptz[])""")
                        .params(app, subject, Rows.timestamp(days.from()), Rows.timestamp(days.to()), asTexts(except)),
                reader);
    }

    /** @param cells empty for a period without rows, and null for one with too many cells */
    void save(Key key, byte @Nullable [] cells) {
        String sql = cells != null && cells.length == 0
                ? "delete from recaps where (app_number, subject, whole_day, start) = (:app, :subject, :wholeDay, :start)"
                : """
                insert into recaps (app_number, subject, whole_day, start, cells) values (:app, :subject, :wholeDay, :start, :cells)
                on conflict (app_number, subject, whole_day, start) do update set cells = excluded.cells""";
        jdbc.sql(sql)
                .param("app", key.app())
                .param("subject", key.subject())
                .param("wholeDay", key.wholeDay())
                .param("start", Rows.timestamp(key.start()))
                .param("cells", cells)
                .update();
    }

    /** The marks are not swept: one that is left deletes a recap that was being written during the sweep. */
    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("recaps", 500));
    }

    private static void read(JdbcClient.StatementSpec select, Consumer<byte[]> reader) {
        select.withFetchSize(FETCHED_AT_ONCE).query((RowCallbackHandler) row -> {
            byte[] cells = row.getBytes("cells");
            if (cells == null) {
                throw new Cells.TooMany();
            }
            reader.accept(cells);
        });
    }

    private static String[] asTexts(Collection<Instant> times) {
        return times.stream().map(time -> Rows.timestamp(time).toString()).toArray(String[]::new);
    }
}
