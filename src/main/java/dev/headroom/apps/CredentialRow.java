package dev.headroom.apps;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A key or a token. The secret itself is never stored. */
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

    @Nullable
    @Enumerated(EnumType.STRING)
    Role role;

    String sha256;
    String lastFour;
    Instant createdAt;

    CredentialKind kind() {
        if (appId == null) {
            return CredentialKind.READ_TOKEN;
        }
        return role == null ? CredentialKind.INGEST_KEY : CredentialKind.APP_TOKEN;
    }

    Credential toCredential(@Nullable String secret) {
        return new Credential(id, name, role, lastFour, createdAt, secret);
    }
}
