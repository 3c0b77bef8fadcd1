package dev.headroom.metrics;

import dev.headroom.apps.App;
import java.time.Instant;

/** Reads one app's gauges from the database. */
interface AppGauges {
    void addTo(Scrape scrape, App app, Instant now);
}
