package dev.headroom.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * What every report is asked.
 *
 * @param filters the values allowed for each dimension
 * @param interval hours or days for a series, or null for one figure over the window
 */
public record Query(
        App app,
        Window window,
        List<Dimension> groupBy,
        Map<Dimension, Set<String>> filters,
        @Nullable ChronoUnit interval) {
    public static Query of(App app, Window window, Dimension... groupBy) {
        return new Query(app, window, List.of(groupBy), Map.of(), null);
    }

    public Query groupedBy(Dimension... dimensions) {
        return new Query(app, window, List.of(dimensions), filters, interval);
    }

    public Query during(Window other) {
        return new Query(app, other, groupBy, filters, interval);
    }

    public Query every(@Nullable ChronoUnit unit) {
        return new Query(app, window, groupBy, filters, unit);
    }

    /** With this filter, in place of any on the same dimension. */
    public Query where(Dimension dimension, Collection<String> values) {
        Map<Dimension, Set<String>> all = new HashMap<>(filters);
        all.put(dimension, Set.copyOf(values));
        return new Query(app, window, groupBy, all, interval);
    }

    /** Without its filter on a dimension. */
    public Query without(Dimension dimension) {
        Map<Dimension, Set<String>> rest = new HashMap<>(filters);
        rest.remove(dimension);
        return new Query(app, window, groupBy, rest, interval);
    }

    /** Debug builds would distort the fleet's figures, unless a query asks for them or keeps them apart. */
    public boolean leavesOutDebugBuilds() {
        return !names(Dimension.ENVIRONMENT);
    }

    /** A cached process is idle for hours, so its readings would outnumber those of any use. */
    public boolean leavesOutCached() {
        return !names(Dimension.STATE);
    }

    /** Whether it groups or filters by a dimension. */
    public boolean names(Dimension dimension) {
        return groupBy.contains(dimension) || filters.containsKey(dimension);
    }

    /** For the answers that choose their own grouping. */
    public Query requireByDeviceClass() {
        if (interval != null || !groupBy.equals(List.of(Dimension.DEVICE_CLASS))) {
            throw Refusal.badRequest(
                    "This answer is by device class, over the whole window. Leave out groupBy and interval; filters work.");
        }
        return this;
    }

    /**
     * The path that asks one of the app's resources with this window and these filters. More parameters can follow an
     * {@code &}.
     */
    public String link(String resource) {
        var link = new StringBuilder(
                "/api/v1/apps/%s/%s?from=%s&to=%s".formatted(app.id(), resource, window.from(), window.to()));
        new TreeMap<>(filters)
                .forEach((dimension, values) -> new TreeSet<>(values)
                        .forEach(value -> link.append("&" + dimension + "=" + UriUtils.encode(value, UTF_8))));
        return link.toString();
    }

    /** Those that it groups or filters by. */
    public Set<Dimension> dimensions() {
        Set<Dimension> all = new TreeSet<>();
        all.addAll(groupBy);
        all.addAll(filters.keySet());
        return all;
    }
}
