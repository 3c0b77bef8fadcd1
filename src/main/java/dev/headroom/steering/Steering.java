package dev.headroom.steering;

import static java.util.stream.Collectors.groupingBy;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.dumps.CaptureCounts;
import dev.headroom.dumps.CaptureCounts.Captured;
import dev.headroom.ingest.json.SdkInstructions;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.telemetry.Session;
import jakarta.annotation.PostConstruct;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Instructs the SDK from memory. Each replica reads the same settings and counts every few seconds, and keeps its last
 * reading while the database is away.
 */
@Component
class Steering implements SdkInstructions.Source {
    private static final Logger log = LoggerFactory.getLogger(Steering.class);

    private record VersionOnClass(int appNumber, String appVersion, String deviceClass) {}

    private final SdkSettingsStore store;
    private final CaptureCounts captures;
    private final Apps apps;
    private final OomRates rates;
    private final Clock clock;

    /** These change slowly, and cost a read of the rollups for each app. */
    private final LoadingCache<App, Map<VersionOnClass, OomRate>> lastDays =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build(this::lastDay);

    private volatile Map<Integer, SdkSettings> settings = Map.of();

    /** Those that have sent no graph are missing, and all their installs are asked. */
    private volatile Map<VersionOnClass, Double> sharesToAsk = Map.of();

    Steering(SdkSettingsStore store, CaptureCounts captures, Apps apps, OomRates rates, Clock clock) {
        this.store = store;
        this.captures = captures;
        this.apps = apps;
        this.rates = rates;
        this.clock = clock;
    }

    @Override
    public SdkInstructions instructionsFor(App app, Session session) {
        SdkSettings own = settings.getOrDefault(app.number(), SdkSettings.DEFAULT);
        Double share = sharesToAsk.get(new VersionOnClass(app.number(), session.appVersion(), session.deviceClass()));
        boolean asked = share == null || GraphQuota.asks(session, share);
        return new SdkInstructions(own.enabled(), own.sampleRate(), own.enabled() && own.heapGraphs() && asked);
    }

    /** For an install that sends no batch, and so has no session to capture. */
    SdkInstructions instructionsForSilent(App app) {
        SdkSettings own = settings.getOrDefault(app.number(), SdkSettings.DEFAULT);
        return new SdkInstructions(own.enabled(), own.sampleRate(), false);
    }

    /** Also runs before the first batch is answered, so that a restart never turns a stopped SDK on. */
    @PostConstruct
    @Scheduled(initialDelay = 5, fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
    void refresh() {
        try {
            readSettings();
            readQuotas();
        } catch (RuntimeException e) {
            log.warn("The SDK's instructions can't be renewed just now: {}", e.toString());
        }
    }

    /** One at a time, so that an older reading never replaces a newer one. */
    synchronized void readSettings() {
        settings = store.all();
    }

    private void readQuotas() {
        Map<Integer, List<Captured>> byApp =
                captures.within(GraphQuota.PERIOD).stream().collect(groupingBy(Captured::appNumber));
        Map<VersionOnClass, Double> shares = new HashMap<>();
        for (App app : apps.all()) {
            for (Captured captured : byApp.getOrDefault(app.number(), List.of())) {
                var key = new VersionOnClass(app.number(), captured.appVersion(), captured.deviceClass());
                shares.put(
                        key, GraphQuota.shareToAsk(captured, lastDays.get(app).get(key)));
            }
        }
        sharesToAsk = shares;
    }

    private Map<VersionOnClass, OomRate> lastDay(App app) {
        Window day = Window.last(Duration.ofDays(1), clock.instant());
        Map<VersionOnClass, OomRate> found = new HashMap<>();
        for (Group<OomRate> group : rates.rates(Query.of(app, day, Dimension.APP_VERSION, Dimension.DEVICE_CLASS))) {
            String version = group.key().value(Dimension.APP_VERSION);
            found.put(
                    new VersionOnClass(app.number(), version, group.key().value(Dimension.DEVICE_CLASS)),
                    group.figures());
        }
        return found;
    }
}
