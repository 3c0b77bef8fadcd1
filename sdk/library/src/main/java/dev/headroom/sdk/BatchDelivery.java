package dev.headroom.sdk;

import java.io.IOException;

/** Posts batches, and takes the server's instructions from its answers. */
final class BatchDelivery implements Sender.Delivery {
    private final Session session;
    private final Runnable onInstructions;

    /** The listener is told when the wish for graphs is first heard, and whenever it changes. */
    BatchDelivery(Session session, Runnable onInstructions) {
        this.session = session;
        this.onInstructions = onInstructions;
    }

    /** Without this question, an install that was turned off would never hear that it has been turned on again. */
    @Override
    public void prepare(Server server) throws IOException {
        silenceIfOff();
        if (!session.isSampled()) {
            session.instructions.reload();
            if (session.instructions.takeTurnToAsk()) {
                hear(server.getInstructions(), false, server);
            }
        }
    }

    @Override
    public boolean send(SpoolFile file, Server server) throws IOException {
        Batch batch = new Batch(file.read());
        if (batch.isWorthSending()) {
            // The server corrects a batch's times by sentAt, which therefore comes from the same clock where it can.
            long sentAt = batch.belongsTo(session.id()) ? session.now() : session.platform.wallMillis();
            String answer = server.postBatch(batch.toJson(Spool.idOf(file.path), sentAt));
            hear(answer, batch.isOfVersion(session.facts().appVersion), server);
        }
        return true;
    }

    private void hear(String answer, boolean aboutThisVersion, Server server) {
        // After a stop, the spool may be being erased.
        if (answer.isEmpty() || server.isCancelled()) {
            return;
        }
        boolean wasFresh = session.instructions.wishIsFresh();
        boolean wanted = session.isGraphWanted();
        session.instructions.hear(answer, aboutThisVersion ? session.facts().appVersion : null);
        silenceIfOff();
        if (wasFresh != session.instructions.wishIsFresh() || wanted != session.isGraphWanted()) {
            onInstructions.run();
        }
    }

    /** The word may also have come through another process. */
    private void silenceIfOff() {
        if (!session.instructions.enabled()) {
            Log.warn("The server's admin has turned the SDK off.");
            session.silence();
        }
    }
}
