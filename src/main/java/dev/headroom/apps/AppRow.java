package dev.headroom.apps;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Generated;
import org.hibernate.annotations.SQLRestriction;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "apps")
@SQLRestriction("deleted_at is null")
class AppRow {
    @Id
    String id;

    @Generated
    @Column(updatable = false)
    int number;

    @Nullable
    Integer batchesPerSecond;

    Instant createdAt;

    AppRow() {}

    AppRow(String id, Instant createdAt) {
        this.id = id;
        this.createdAt = createdAt;
    }

    App toApp() {
        return new App(id, number, batchesPerSecond);
    }
}
