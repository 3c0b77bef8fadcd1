package dev.headroom.apps;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An ingest key where it has an app, else a read token. The secret itself is never stored. */
@Entity
@Table(name = "credentials")
class CredentialRow {
    @Id
    @GeneratedValue
    UUID id;

    @Nullable
    String appId;

    @Nullable
    String name;

    String sha256;
    String lastFour;
    Instant createdAt;

    Credential toCredential(@Nullable String secret) {
        return new Credential(id, name, lastFour, createdAt, secret);
    }
}
