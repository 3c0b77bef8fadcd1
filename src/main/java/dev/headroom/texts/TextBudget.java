package dev.headroom.texts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.discards.Discard;
import dev.headroom.discards.Discards;
import dev.headroom.http.Text;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Each app's daily budget for text. The ingest key is public, so without one anybody could fill the disk.
 *
 * <p>A replica leases a thousandth of the budget at a time from the database, in the transaction that needs it, and
 * spends that from memory. Leases are rows that are only added, so writers never wait for each other. The price is that
 * writers which lease at the same moment can each take the last of it, and overspend by one commit.
 */
@Component
public class TextBudget implements AppTable.Owner {
    private static final int LEASES_A_DAY = 1000;

    /** What a shared text's row and index entry take. */
    private static final int ROW_BYTES = 100;

    /** A leak joins its group by its path. Paths have a purse of their own, which no flood of stacks can empty. */
    private enum Purse {
        LEAK_PATHS(0.1),
        OTHER_TEXT(0.9);

        private final double share;

        Purse(double share) {
            this.share = share;
        }
    }

    private record Account(int app, LocalDate day, Purse purse) {}

    /** What this replica has leased and not yet spent. */
    private static final class Balance {
        private long bytes;
        private boolean leasedOut;
    }

    private final Map<Account, Balance> balances = new ConcurrentHashMap<>();
    private final JdbcClient jdbc;
    private final TextSettings settings;
    private final Clock clock;
    private final MeterRegistry meters;
    private final Discards discards;

    TextBudget(JdbcClient jdbc, TextSettings settings, Clock clock, MeterRegistry meters, Discards discards) {
        this.discards = discards;
        this.jdbc = jdbc;
        this.settings = settings;
        this.clock = clock;
        this.meters = meters;
    }

    /** A message or description to store in its row: whole, or past the budget cut to the length of a name. */
    public @Nullable String fitted(App app, @Nullable String text) {
        if (text == null || text.length() <= Text.MAX_NAME) {
            return text;
        }
        return spend(app, Purse.OTHER_TEXT, text.getBytes(UTF_8).length) ? text : Text.clipped(text, Text.MAX_NAME);
    }

    /** False if the text must be dropped. */
    boolean spend(App app, SharedText text) {
        Purse purse = text.kind() == SharedText.Kind.LEAK_PATH ? Purse.LEAK_PATHS : Purse.OTHER_TEXT;
        return spend(app, purse, ROW_BYTES + text.body().getBytes(UTF_8).length);
    }

    private boolean spend(App app, Purse purse, long bytes) {
        var account = new Account(app.number(), today(), purse);
        Balance balance = balances.computeIfAbsent(account, added -> new Balance());
        boolean covered;
        synchronized (balance) {
            if (balance.bytes < bytes && !balance.leasedOut) {
                lease(account, balance, bytes);
            }
            covered = balance.bytes >= bytes;
            if (covered) {
                balance.bytes -= bytes;
            }
        }
        // An app's series starts with its first text, so that an alert can see the first drop.
        Counter.builder("headroom.text.dropped")
                .baseUnit("bytes")
                .description("Stacks, traces and messages that were past their app's daily budget")
                .tag("app", app.id())
                .register(meters)
                .increment(covered ? 0 : (double) bytes);
        if (!covered) {
            discards.note(
                    app, Discard.Kind.TEXT_DROPPED, "The day's budget for stacks, traces and messages is spent.", 1);
        }
        return covered;
    }

    private void lease(Account account, Balance balance, long wanted) {
        long budget = (long) (settings.dailyBudget().toBytes() * account.purse().share);
        long left = budget
                - jdbc.sql(
                                "select coalesce(sum(bytes), 0) from text_leases where app_number = ? and day = ? and purse = ?")
                        .params(account.app(), account.day(), account.purse().name())
                        .query(Long.class)
                        .single();
        long granted = Math.min(left, Math.max(wanted, budget / LEASES_A_DAY));
        if (granted > 0) {
            jdbc.sql("insert into text_leases (app_number, day, purse, bytes) values (?, ?, ?, ?)")
                    .params(account.app(), account.day(), account.purse().name(), granted)
                    .update();
            balance.bytes += granted;
        }
        balance.leasedOut = granted == left;
    }

    /** Yesterday's leases stay, for a replica whose clock is behind. */
    @Scheduled(initialDelay = 5, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void forgetPastDays() {
        LocalDate today = today();
        balances.keySet().removeIf(account -> !account.day().equals(today));
        jdbc.sql("delete from text_leases where day < ?")
                .param(today.minusDays(1))
                .update();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("text_leases", 2000));
    }

    private LocalDate today() {
        return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    }
}
