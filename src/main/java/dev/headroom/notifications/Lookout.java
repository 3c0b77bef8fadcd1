package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.database.Pool;
import dev.headroom.database.Pools;
import dev.headroom.database.Reading;
import dev.headroom.http.ReportSettings;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Looks for the events of each app that has a webhook, twice a minute. Every replica takes part: whichever first has a
 * thread free for an app that is due claims that look. So the apps are shared out, and a slow one holds up one thread.
 */
@Component
class Lookout {
    private static final Logger log = LoggerFactory.getLogger(Lookout.class);

    private final Set<Integer> inLine = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads =
            Executors.newFixedThreadPool(Pool.LOOKOUT.size(), new CustomizableThreadFactory("lookout-"));
    private final List<EventSource> sources;
    private final WatchedApps watched;
    private final ToldEvents told;
    private final Announcer announcer;
    private final Apps apps;
    private final Pools pools;
    private final TransactionTemplate timed;
    private final Clock clock;

    Lookout(
            List<EventSource> sources,
            WatchedApps watched,
            ToldEvents told,
            Announcer announcer,
            Apps apps,
            Pools pools,
            PlatformTransactionManager transactions,
            ReportSettings settings,
            Clock clock) {
        this.sources = sources;
        this.watched = watched;
        this.told = told;
        this.announcer = announcer;
        this.apps = apps;
        this.pools = pools;
        this.clock = clock;
        timed = new TransactionTemplate(transactions);
        timed.setTimeout((int) settings.timeout().toSeconds());
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
    void lineUpDueApps() {
        try {
            List<Integer> due =
                    watched.due().stream().filter(app -> !inLine.contains(app)).toList();
            if (!due.isEmpty()) {
                // A deleted app is due until it is swept, and is not among these.
                apps.all().stream().filter(app -> due.contains(app.number())).forEach(this::lineUp);
            }
        } catch (RuntimeException e) {
            log.debug("Looking for events waits for the database", e);
        }
    }

    private void lineUp(App app) {
        inLine.add(app.number());
        threads.execute(() -> {
            try {
                if (Pool.LOOKOUT.serve(() -> watched.claim(app))) {
                    look(app);
                }
            } catch (RuntimeException e) {
                log.warn("The events of {} can't be looked for just now: {}", app.id(), e.toString());
            } finally {
                inLine.remove(app.number());
            }
        });
    }

    /** A source that fails or runs out of time keeps no other from telling its events. */
    void look(App app) {
        try (Reading unused = pools.beginReading(Pool.LOOKOUT)) {
            boolean whole = true;
            for (EventSource source : sources) {
                whole &= ask(source, app);
            }
            if (whole) {
                watched.looked(app);
            }
        }
    }

    private boolean ask(EventSource source, App app) {
        try {
            List<Event> found =
                    timed.execute(status -> source.find(app, clock.instant(), told.keys(app, source.type())));
            announcer.announce(app, source.type(), found);
            return true;
        } catch (RuntimeException e) {
            log.warn("The look for {} in {} failed, and will be repeated: {}", source.type(), app.id(), e.toString());
            return false;
        }
    }

    @PreDestroy
    void stop() {
        threads.shutdownNow();
    }
}
