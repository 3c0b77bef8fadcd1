package dev.headroom.notifications;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.OomRates;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/**
 * In an app's first week every leak and cause is seen for the first time, and none is news. The week is counted in the
 * app's traffic, since an app may be registered and tried out long before it ships.
 */
@Component
class FirstWeek {
    private static final Duration WEEK = Duration.ofDays(7);

    /** A day with less than this share of the busiest day's sessions was a trial. */
    private static final double REAL_TRAFFIC = 0.01;

    private final OomRates rates;

    FirstWeek(OomRates rates) {
        this.rates = rates;
    }

    /** What was first seen from then on is news: it came within the last week, and after the app's first. */
    Instant newSince(App app, Instant now) {
        // Naming the environment keeps the debug builds in, which is where LeakCanary mostly runs.
        Query month = Query.of(app, Window.last(Duration.ofDays(30), now), Dimension.ENVIRONMENT)
                .every(ChronoUnit.DAYS);
        Map<Instant, Long> sessionsByDay = new TreeMap<>();
        rates.rates(month)
                .forEach(group -> sessionsByDay.merge(
                        requireNonNull(group.key().at()), group.figures().sessions(), Long::sum));
        long busiest = sessionsByDay.values().stream().max(Long::compare).orElse(0L);
        Instant firstDay = sessionsByDay.entrySet().stream()
                .filter(day -> day.getValue() >= REAL_TRAFFIC * busiest)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(now);
        return Collections.max(List.of(firstDay.plus(WEEK), now.minus(WEEK)));
    }
}
