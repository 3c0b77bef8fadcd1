package dev.headroom.store;

import dev.headroom.apps.App;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Events;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** A batch on its way in, with the keys that it is stored under. */
public record Arrival(App app, Batch batch, long receivedAt, UUID sessionKey, long batchId, PackedEvents packed) {
    public static Arrival of(App app, Batch batch, long receivedAt) {
        return new Arrival(
                app,
                batch,
                receivedAt,
                Sessions.key(app, batch.session().id()),
                batchIdOf(batch.id()),
                PackedEvents.of(batch.events()));
    }

    public static long batchIdOf(String name) {
        return ByteBuffer.wrap(DigestUtils.sha256(name)).getLong();
    }

    public Events events() {
        return batch.events();
    }
}
