package dev.headroom.store;

import dev.headroom.database.Retention;
import dev.headroom.telemetry.Session;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * A session's row.
 *
 * @param counted whether it joins rates
 * @param batchIds the ids of its first batches, eight bytes each
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record StoredSession(
        UUID key,
        int appNumber,
        Session session,
        boolean counted,
        long firstReceivedAt,
        long lastReceivedAt,
        Outcome outcome,
        byte[] batchIds) {
    private static final int BATCH_IDS_IN_ROW = 64;

    /** The session that a first batch opens, before that batch is added. */
    public static StoredSession open(Arrival first, Retention retention) {
        Session session = first.batch().session();
        // Its earlier batches may have expired, so counting it could count it twice.
        boolean counted =
                session.origin().inFleet() && session.startedAt() >= first.receivedAt() - retention.rawMillis();
        return new StoredSession(
                first.sessionKey(),
                first.app().number(),
                session,
                counted,
                first.receivedAt(),
                first.receivedAt(),
                Outcome.NOTHING,
                new byte[0]);
    }

    public StoredSession plus(Arrival arrival) {
        byte[] ids = rowIsFull()
                ? batchIds
                : ByteBuffer.allocate(batchIds.length + Long.BYTES)
                        .put(batchIds)
                        .putLong(arrival.batchId())
                        .array();
        return new StoredSession(
                key,
                appNumber,
                session,
                counted,
                Math.min(firstReceivedAt, arrival.receivedAt()),
                Math.max(lastReceivedAt, arrival.receivedAt()),
                outcome.plus(arrival.events()),
                ids);
    }

    boolean rowIsFull() {
        return batchIds.length >= BATCH_IDS_IN_ROW * Long.BYTES;
    }

    boolean rowHolds(long batchId) {
        for (ByteBuffer ids = ByteBuffer.wrap(batchIds); ids.hasRemaining(); ) {
            if (ids.getLong() == batchId) {
                return true;
            }
        }
        return false;
    }
}
