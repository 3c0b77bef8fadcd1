package dev.headroom.discards;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Counts what is turned away in memory, and adds the counts to the database every few seconds. So a flood of bad
 * requests costs no more writes than a trickle, and good requests never come here.
 */
@Component
public class Discards {
    private static final Logger log = LoggerFactory.getLogger(Discards.class);

    private static final int MAX_REASON_LENGTH = 400;

    /** Of one app and kind, between two saves. Anybody can make up field names, and each would be a reason. */
    private static final int MAX_REASONS = 50;

    private static final String OTHER_REASONS = "Other reasons, too many to list.";

    /** What differs between two cases of one reason, as in {@code ooms[3]: 'x' is no number}. */
    private static final Pattern PARTICULARS = Pattern.compile("\\d++|(?<!\\w)'[^']*+'");

    private record Source(int app, Discard.Kind kind) {}

    /** Each inner map is by the reason's pattern, and is touched only within {@code compute} or after its removal. */
    private final Map<Source, Map<String, Discard>> unsaved = new ConcurrentHashMap<>();

    private final DiscardTable table;
    private final Clock clock;

    Discards(DiscardTable table, Clock clock) {
        this.table = table;
        this.clock = clock;
    }

    public void refused(App app, Refusal refusal) {
        boolean limited = refusal.status() == HttpStatus.TOO_MANY_REQUESTS;
        note(app, limited ? Discard.Kind.RATE_LIMITED : Discard.Kind.REFUSED, refusal.detail(), 1);
    }

    public void note(App app, Discard.Kind kind, String reason, long count) {
        if (count > 0) {
            String shown = Text.name(Text.clipped(reason, MAX_REASON_LENGTH));
            Instant now = Instant.ofEpochMilli(clock.millis());
            add(
                    new Source(app.number(), kind),
                    PARTICULARS.matcher(shown).replaceAll("#"),
                    new Discard(kind, shown, count, now, now));
        }
    }

    private void add(Source source, String pattern, Discard discard) {
        unsaved.compute(source, (same, before) -> {
            Map<String, Discard> reasons = before == null ? new HashMap<>() : before;
            if (reasons.size() < MAX_REASONS || reasons.containsKey(pattern)) {
                reasons.merge(pattern, discard, Discard::plus);
            } else {
                reasons.merge(
                        OTHER_REASONS,
                        new Discard(source.kind, OTHER_REASONS, discard.count(), discard.firstAt(), discard.lastAt()),
                        Discard::plus);
            }
            return reasons;
        });
    }

    /** What can't be saved is kept for the next time, since requests are refused most while the database is away. */
    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    @PreDestroy
    public synchronized void save() {
        for (Source source : List.copyOf(unsaved.keySet())) {
            Map<String, Discard> reasons = requireNonNull(unsaved.remove(source));
            try {
                table.add(source.app, source.kind, reasons);
            } catch (RuntimeException e) {
                log.debug("What was turned away waits for the database", e);
                reasons.forEach((pattern, discard) -> add(source, pattern, discard));
                return;
            }
        }
    }
}
