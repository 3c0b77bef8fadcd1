package dev.headroom.sdk;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A request to upload a heap dump. The dump is too large for the spool, which holds only its path and the session
 * that it came from, followed by one byte for each attempt.
 */
final class DumpUpload {
    /** Only attempts that reached a server count. Each may cost the user the whole file in traffic. */
    static final int MAX_ATTEMPTS = 5;

    /** It comes last in the query. */
    private static final String BUILD_PARAMETER = "&build=";

    private final File dump;
    private final String version;
    private final String query;
    private final boolean delete;
    private final int attempts;

    private DumpUpload(InputStream request) throws IOException {
        DataInputStream in = new DataInputStream(request);
        dump = new File(in.readUTF());
        version = in.readUTF();
        query = in.readUTF();
        delete = in.readBoolean();
        attempts = in.available();
    }

    static void spool(Session session, File dump, boolean delete) throws IOException {
        if (!dump.isFile() || dump.length() == 0) {
            Log.warn("There is no heap dump at " + dump);
        } else if (session.sampled) {
            ByteArrayOutputStream request = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(request);
            out.writeUTF(dump.getAbsolutePath());
            out.writeUTF(versionOf(dump));
            out.writeUTF(queryOf(session));
            out.writeBoolean(delete);
            session.spool.add(UUID.randomUUID(), Spool.DUMP, request.toByteArray());
        } else if (delete) {
            dump.delete();
        }
    }

    /** Returns once the request is settled, one way or the other. */
    static void send(SpoolFile request, Server server) throws IOException {
        DumpUpload upload = read(new ByteArrayInputStream(request.read()));
        if (upload == null) {
            return;
        }
        if (upload.attempts < MAX_ATTEMPTS) {
            upload.post(request, server);
        } else {
            Log.warn("Gave up on uploading " + upload.dump);
        }
        upload.deleteIfAsked();
    }

    /** Deletes the dump of a request that is being dropped, if the app asked for that. */
    static void abandon(File request) {
        try (InputStream in = new FileInputStream(request)) {
            DumpUpload upload = read(in);
            if (upload != null) {
                upload.deleteIfAsked();
            }
        } catch (IOException ignored) {
            // Another thread has settled the request meanwhile.
        }
    }

    private static String queryOf(Session session) throws IOException {
        Facts facts = session.facts();
        String query = "appVersion=" + URLEncoder.encode(facts.appVersion, "UTF-8") + "&growthLimitBytes="
                + session.growthLimitBytes + "&sessionId=" + session.id();
        return facts.build == null ? query : query + BUILD_PARAMETER + URLEncoder.encode(facts.build, "UTF-8");
    }

    private void post(SpoolFile request, Server server) throws IOException {
        Server.Body body = out -> {
            request.append(new byte[1], 1);
            writeGzipped(out, server);
        };
        try {
            server.postGzippedDump(query, body);
        } catch (Server.NotNow answer) {
            // A server of release 0.1.0 refuses a parameter that it does not know, and does not mark its refusals.
            int build = query.indexOf(BUILD_PARAMETER);
            if (answer.status != 400 || build < 0) {
                throw answer;
            }
            server.postGzippedDump(query.substring(0, build), body);
        }
    }

    private void deleteIfAsked() {
        if (delete) {
            dump.delete();
        }
    }

    /** Null if the request is damaged or its dump is gone. A newer file at the same path is another session's. */
    private static @Nullable DumpUpload read(InputStream request) {
        try {
            DumpUpload upload = new DumpUpload(request);
            if (upload.version.equals(versionOf(upload.dump))) {
                return upload;
            }
            Log.warn("The heap dump " + upload.dump + " has been deleted or replaced.");
        } catch (IOException e) {
            Log.failed(e);
        }
        return null;
    }

    private static String versionOf(File dump) {
        return dump.length() + "@" + dump.lastModified();
    }

    private void writeGzipped(OutputStream body, Server server) throws IOException {
        byte[] buffer = new byte[1 << 16];
        Packer packer = null;
        try (InputStream in = new FileInputStream(dump)) {
            int size = Streams.fill(in, buffer);
            boolean gzipped = buffer[0] == 0x1f && buffer[1] == (byte) 0x8b;
            packer = gzipped ? null : new Packer(body, buffer.length);
            OutputStream out = packer == null ? body : packer;
            for (; size > 0; size = Streams.fill(in, buffer)) {
                if (server.isCancelled()) {
                    throw new IOException("The SDK was stopped");
                }
                out.write(buffer, 0, size);
            }
            out.close();
        } finally {
            if (packer != null) {
                packer.freeMemory();
            }
        }
    }

    /**
     * After a failure this stream is not closed, as that would end the body as if it were whole. Its native memory must
     * be freed all the same, or StrictMode reports a leaked resource.
     */
    private static final class Packer extends GZIPOutputStream {
        Packer(OutputStream out, int bufferBytes) throws IOException {
            super(out, bufferBytes);
        }

        void freeMemory() {
            def.end();
        }
    }
}
