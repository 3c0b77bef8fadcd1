package dev.headroom.leaks;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The part of a group that people change. */
@Entity
@Table(name = "leak_groups")
class LeakGroupRow {
    @Embeddable
    record Key(int appNumber, String signature) {}

    @EmbeddedId
    @Nullable
    Key key;

    @Nullable
    String status;

    @Nullable
    Instant statusAt;
}
