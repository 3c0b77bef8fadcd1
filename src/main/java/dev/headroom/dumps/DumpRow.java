package dev.headroom.dumps;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.query.Dimension;
import dev.headroom.releases.Build;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.Session;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A dump's job. Its lease and its working time run on the database's clock, so only {@link DumpRepository}'s SQL
 * touches those columns.
 */
@Entity
@Table(name = "heap_dumps")
class DumpRow {
    @Id
    UUID id;

    int appNumber;

    @Enumerated(EnumType.STRING)
    DumpStatus status;

    Instant receivedAt;

    @Nullable
    Instant finishedAt;

    long uploadedBytes;

    @Nullable
    String sha256;

    @Nullable
    UUID holder;

    int attempts;
    int corrections;

    @Nullable
    String error;

    @Nullable
    String sessionId;

    @Nullable
    UUID sessionKey;

    @Nullable
    UUID leaksSessionKey;

    boolean awaitsSession;

    @Nullable
    String installId;

    @Nullable
    String oomKind;

    @Nullable
    String oomScreen;

    boolean memoryKill;
    int resultBytes;

    @Nullable
    Long growthLimitBytes;

    String deviceClass;
    String appVersion;

    @Nullable
    String build;

    @Nullable
    String trigger;

    @Nullable
    Integer apiLevel;

    @Nullable
    String process;

    @Nullable
    String environment;

    @Nullable
    String ramTier;

    @Nullable
    Boolean largeHeap;

    @Nullable
    String origin;

    @Nullable
    Boolean foreground;

    @Nullable
    String manufacturer;

    @Nullable
    String model;

    @ColumnTransformer(write = "?::jsonb")
    @Nullable
    String attributes;

    DumpRow() {}

    DumpRow(App app, DumpSource source, Instant now) {
        id = UUID.randomUUID();
        appNumber = app.number();
        status = DumpStatus.UPLOADING;
        receivedAt = now;
        setSource(app, source);
    }

    DumpSource source() {
        return new DumpSource(
                appVersion.equals(Dimension.UNKNOWN) ? null : appVersion, build, growthLimitBytes, sessionId, trigger);
    }

    /** Any worker that has the job loses its claim. */
    void queueAnew(App app, DumpSource source) {
        setSource(app, source);
        status = DumpStatus.QUEUED;
        holder = null;
        finishedAt = null;
        error = null;
        attempts = 0;
        leaksSessionKey = null;
    }

    private void setSource(App app, DumpSource source) {
        // Its session may have expired since, and could not name the install again.
        installId = Objects.equals(sessionId, source.sessionId()) ? installId : null;
        sessionId = source.sessionId();
        sessionKey = sessionId == null ? null : Sessions.key(app, sessionId);
        awaitsSession = sessionId != null;
        oomKind = null;
        oomScreen = null;
        memoryKill = false;
        build = source.build();
        trigger = source.trigger();
        growthLimitBytes = source.growthLimitBytes();
        deviceClass = DeviceClass.of(growthLimitBytes);
        appVersion = requireNonNullElse(source.appVersion(), Dimension.UNKNOWN);
    }

    boolean hasResult() {
        return leaksSessionKey != null;
    }

    Build ofBuild() {
        return new Build(appNumber, appVersion, build);
    }

    /** Takes over from the session that the upload named what must outlast it. */
    void tieTo(StoredSession named, @Nullable String screenOfDeath) {
        awaitsSession = false;
        installId = named.session().device().installId();
        oomKind = Objects.toString(named.outcome().oomKind(), null);
        oomScreen = screenOfDeath;
        memoryKill = named.outcome().memoryKill();
        if (named.session().origin().inFleet()) {
            describe(named.session(), named.outcome().foreground());
        }
    }

    /** Copies what reports filter by, since they can't join a table that is spread over shards. */
    void describe(Session session, @Nullable Boolean inForeground) {
        apiLevel = session.device().apiLevel();
        process = session.process();
        environment = session.environment();
        ramTier = DeviceClass.ramTier(session.device().ramBytes());
        largeHeap = session.largeHeap();
        origin = session.origin().toString();
        foreground = inForeground;
        manufacturer = session.device().manufacturer();
        model = session.device().model();
        build = build == null ? session.build() : build;
        attributes =
                session.attributes().isEmpty() ? null : JsonMapper.shared().writeValueAsString(session.attributes());
    }
}
