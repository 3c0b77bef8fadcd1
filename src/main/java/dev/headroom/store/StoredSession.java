package dev.headroom.store;

import dev.headroom.database.Retention;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Session;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * A session's row.
 *
 * @param counted whether it joins rates
 * @param format the storage format whose rollups count it. Those of format 1 lack its maker, exit and anonymous peak
 * @param batchIds the ids of its first batches, eight bytes each
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record StoredSession(
        UUID key,
        int appNumber,
        Session session,
        boolean counted,
        int format,
        long firstReceivedAt,
        long lastReceivedAt,
        Outcome outcome,
        byte[] batchIds) {
    public static final int CURRENT_FORMAT = 2;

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
                CURRENT_FORMAT,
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
                session.plus(arrival.batch().session().attributes()),
                counted,
                format,
                Math.min(firstReceivedAt, arrival.receivedAt()),
                Math.max(lastReceivedAt, arrival.receivedAt()),
                outcome.plus(arrival.events(), session),
                ids);
    }

    /** In the current format, with what its earlier events say that its old row did not hold. */
    public StoredSession upgraded(Events earlier) {
        return new StoredSession(
                key,
                appNumber,
                session,
                counted,
                CURRENT_FORMAT,
                firstReceivedAt,
                lastReceivedAt,
                outcome.plus(earlier, session),
                batchIds);
    }

    /** As much of its outcome as the rollups hold. */
    public Outcome countedOutcome() {
        return format == CURRENT_FORMAT
                ? outcome
                : new Outcome(
                        outcome.peakBytes(),
                        null,
                        outcome.oomAt(),
                        outcome.oomKind(),
                        outcome.foreground(),
                        outcome.memoryKill(),
                        null,
                        outcome.hasReports());
    }

    /** Whether the rollups count the two alike. */
    public boolean countsLike(StoredSession other) {
        return format == other.format
                && outcome.equals(other.outcome)
                && session.attributes().equals(other.session.attributes());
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
