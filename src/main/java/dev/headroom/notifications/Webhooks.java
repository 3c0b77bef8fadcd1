package dev.headroom.notifications;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import dev.headroom.database.Rows;
import dev.headroom.http.PublicUrl;
import dev.headroom.http.Refusal;
import java.net.URI;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** The webhooks that admins have added. */
@Component
class Webhooks implements AppTable.Owner {
    private static final int MAX_PER_APP = 20;

    private final JdbcClient jdbc;
    private final WatchedApps watched;
    private final PublicUrl publicUrl;
    private final Clock clock;

    Webhooks(JdbcClient jdbc, WatchedApps watched, PublicUrl publicUrl, Clock clock) {
        this.jdbc = jdbc;
        this.watched = watched;
        this.publicUrl = publicUrl;
        this.clock = clock;
    }

    @Transactional
    Webhook add(App app, ReceiverAddress address, WebhookFormat format, String addedFrom) {
        watched.lock(app);
        if (of(app).size() >= MAX_PER_APP) {
            throw new Refusal(
                    HttpStatus.CONFLICT, "An app has at most " + MAX_PER_APP + " webhooks. Delete one first.");
        }
        watched.add(app);
        return jdbc.sql(
                        "insert into webhooks (id, app_number, url, format, secret, added_from, created_at) values (?, ?, ?, ?, ?, ?, ?) returning *")
                .params(
                        UUID.randomUUID(),
                        app.number(),
                        address.uri().toString(),
                        format.toString(),
                        SigningSecret.generate().text(),
                        addedFrom,
                        Rows.timestamp(clock.instant().truncatedTo(ChronoUnit.MILLIS)))
                .query((row, i) -> fromRow(row))
                .single();
    }

    /** Its messages that still wait go with it. */
    @Transactional
    void delete(App app, UUID id) {
        watched.lock(app);
        jdbc.sql("delete from webhooks where id = ?").param(get(app, id).id()).update();
        if (of(app).isEmpty()) {
            watched.remove(app);
        }
    }

    /** The oldest first. */
    List<Webhook> of(App app) {
        return jdbc.sql("select * from webhooks where app_number = ? order by created_at, id")
                .param(app.number())
                .query((row, i) -> fromRow(row))
                .list();
    }

    Webhook get(App app, UUID id) {
        return of(app).stream()
                .filter(webhook -> webhook.id().equals(id))
                .findAny()
                .orElseThrow(() -> Refusal.notFound("There is no webhook " + id + "."));
    }

    Optional<Webhook> find(UUID id) {
        return jdbc.sql("select * from webhooks where id = ?")
                .param(id)
                .query((row, i) -> fromRow(row))
                .optional();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("webhook_deliveries", 2000), new AppTable("webhooks", MAX_PER_APP));
    }

    private Webhook fromRow(ResultSet row) throws SQLException {
        return new Webhook(
                row.getObject("id", UUID.class),
                new ReceiverAddress(URI.create(row.getString("url"))),
                WebhookFormat.named(row.getString("format")),
                new SigningSecret(row.getString("secret")),
                publicUrl.origin().orElse(row.getString("added_from")),
                Rows.instant(row, "created_at"));
    }
}
