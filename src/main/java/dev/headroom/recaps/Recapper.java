package dev.headroom.recaps;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Lock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Recaps the marked hours from their rows, and their days from their hours. If it lags, reports are only slower. */
@Component
public class Recapper {
    private static final Logger log = LoggerFactory.getLogger(Recapper.class);

    /** A pass pauses after this long, so that it holds up no shutdown. */
    private static final Duration LONGEST_PASS = Duration.ofSeconds(10);

    private final Map<String, RecapSubject<?>> subjects;
    private final RecapMarks marks;
    private final StoredRecaps stored;
    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;

    Recapper(
            List<RecapSubject<?>> subjects,
            RecapMarks marks,
            StoredRecaps stored,
            JdbcClient jdbc,
            TransactionTemplate transaction) {
        this.subjects = subjects.stream().collect(Collectors.toMap(RecapSubject::name, subject -> subject));
        this.marks = marks;
        this.stored = stored;
        this.jdbc = jdbc;
        this.transaction = transaction;
    }

    /** An hour is read whole however little of it has changed, so the changes of a few seconds share a pass. */
    @Scheduled(initialDelay = 5, fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
    void poll() {
        try {
            pass();
        } catch (RuntimeException e) {
            log.warn("OOMs and leaks can't be recapped just now: {}", e.toString());
        }
    }

    /** Works off the marks of all apps, for up to ten seconds. False if it found none. */
    public boolean pass() {
        long end = System.nanoTime() + LONGEST_PASS.toNanos();
        List<RecapMarks.Pending> sessions = marks.onSessions();
        for (RecapMarks.Pending pending : sessions) {
            boolean more;
            do {
                more = underLock(pending, () -> marks.resolveSome(pending.app(), subjectOf(pending)));
            } while (more && System.nanoTime() - end < 0);
        }
        List<RecapMarks.Pending> days = marks.onDays();
        for (RecapMarks.Pending pending : days) {
            underLock(pending, () -> recapDay(pending.app(), subjectOf(pending), requireNonNull(pending.day())));
            if (System.nanoTime() - end > 0) {
                break;
            }
        }
        return !sessions.isEmpty() || !days.isEmpty();
    }

    /** False if another replica has just done it. */
    private <C extends RecapCell> boolean recapDay(int app, RecapSubject<C> subject, Instant day) {
        List<Instant> hours = marks.take(app, subject, day);
        if (hours.isEmpty()) {
            return false;
        }
        for (Instant hour : hours) {
            stored.save(
                    new StoredRecaps.Key(app, subject.name(), false, hour),
                    filled(subject, recap -> recap.addRows(app, hour)));
        }
        stored.save(new StoredRecaps.Key(app, subject.name(), true, day), filled(subject, recap -> {
            stored.readHours(app, subject.name(), StoredRecaps.hoursOf(day).toList(), recap::add);
            subject.condense(recap);
        }));
        return true;
    }

    /** Null if it would have too many cells. */
    private static <C extends RecapCell> byte @Nullable [] filled(RecapSubject<C> subject, Consumer<Recap<C>> filler) {
        var recap = new Recap<>(subject);
        try {
            filler.accept(recap);
            return recap.toBytes();
        } catch (Cells.TooMany e) {
            return null;
        }
    }

    /** Only recappers take it. Without it, the replica that read older rows might write last. */
    static Lock lock(int app) {
        return new Lock("RECAPS " + app);
    }

    private boolean underLock(RecapMarks.Pending pending, BooleanSupplier work) {
        return transaction.execute(status -> lock(pending.app()).tryTake(jdbc) && work.getAsBoolean());
    }

    private RecapSubject<?> subjectOf(RecapMarks.Pending pending) {
        return requireNonNull(subjects.get(pending.subject()));
    }
}
