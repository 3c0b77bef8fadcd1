package dev.headroom.sdk;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Uploads the {@link StrippedCopies} of heap dumps, over an unmetered network. */
final class DumpDelivery implements Sender.Delivery {
    /** Only attempts that reached a server count. */
    static final int MAX_ATTEMPTS = 5;

    /** Between two looks at the network, which may become metered during an upload. */
    private static final int BYTES_A_LOOK = 1 << 20;

    private final Session session;
    private final StrippedCopies copies;

    DumpDelivery(Session session) {
        this.session = session;
        copies = new StrippedCopies(session);
    }

    @Override
    public void prepare(Server server) throws IOException {
        copies.makeAll(server);
    }

    @Override
    public boolean send(SpoolFile file, Server server) throws IOException {
        DumpRequest request = DumpRequest.read(file);
        File copy = copies.of(file.path);
        // Many phones may have captured while the server still wanted graphs, so each hears it again before it sends.
        boolean answerIsNear = session.isSampled() && !session.instructions.wishIsFresh();
        if (request == null || !copy.exists() || (request.isCapture() && answerIsNear)) {
            return false;
        }
        if (request.attemptsTo(DumpRequest.UPLOAD) >= MAX_ATTEMPTS) {
            Log.warn("Gave up on uploading " + request.dump);
        } else if (!request.isCapture() || session.isGraphWanted()) {
            if (!session.platform.isUnmetered()) {
                return false;
            }
            server.postGzippedDump(request.query, out -> {
                DumpRequest.countAttempt(file, DumpRequest.UPLOAD);
                write(copy, out, server);
            });
        }
        copy.delete();
        return true;
    }

    private void write(File copy, OutputStream out, Server server) throws IOException {
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = new FileInputStream(copy)) {
            long sent = 0;
            for (int size = Streams.fill(in, buffer); size > 0; size = Streams.fill(in, buffer)) {
                server.requireRunning();
                out.write(buffer, 0, size);
                sent += size;
                if (sent % BYTES_A_LOOK == 0 && !session.platform.isUnmetered()) {
                    throw new IOException("The network has become metered");
                }
            }
        }
    }
}
