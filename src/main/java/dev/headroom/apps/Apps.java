package dev.headroom.apps;

import dev.headroom.http.Refusal;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.hibernate.exception.ConstraintViolationException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** The registered apps. */
@Component
public class Apps {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

    private final AppRepository rows;
    private final EntityManager entities;
    private final Clock clock;

    Apps(AppRepository rows, EntityManager entities, Clock clock) {
        this.rows = rows;
        this.entities = entities;
        this.clock = clock;
    }

    @Transactional
    public App create(@Nullable String id) {
        if (id == null || !ID.matcher(id).matches()) {
            throw Refusal.badRequest(
                    "id must be up to 128 letters, digits, dots, dashes and underscores, as in com.example.shop.");
        }
        var row = new AppRow(id, clock.instant());
        try {
            // Not save(), which would merge into an app of the same id.
            entities.persist(row);
            entities.flush();
        } catch (ConstraintViolationException e) {
            throw new Refusal(
                    HttpStatus.CONFLICT,
                    "The app " + id + " exists. POST /api/v1/apps/" + id + "/keys makes another key for it.");
        }
        return row.toApp();
    }

    public Optional<App> find(String id) {
        return ID.matcher(id).matches() ? rows.findById(id).map(AppRow::toApp) : Optional.empty();
    }

    public App get(String id) {
        return find(id).orElseThrow(() -> Refusal.notFound("There is no app " + id + ". GET /api/v1/apps lists them."));
    }

    public Optional<String> idOf(int number) {
        return rows.findByNumber(number).map(row -> row.toApp().id());
    }

    public Instant createdAt(App app) {
        return rows.findById(app.id()).orElseThrow().createdAt;
    }

    public List<App> all() {
        return rows.findAllByOrderById().stream().map(AppRow::toApp).toList();
    }

    public List<App> seenBy(Caller caller) {
        return all().stream().filter(app -> caller.sees(app.id())).toList();
    }

    @Transactional
    public App setRateLimit(App app, @Nullable Integer batchesPerSecond) {
        if (batchesPerSecond != null && (batchesPerSecond < 1 || batchesPerSecond > 1_000_000)) {
            throw Refusal.badRequest("batchesPerSecond must be from 1 to 1,000,000, or null for the default.");
        }
        AppRow row = rows.findById(app.id()).orElseThrow();
        row.batchesPerSecond = batchesPerSecond;
        return row.toApp();
    }
}
