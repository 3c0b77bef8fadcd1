package dev.headroom.sdk;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A spool file that asks for a heap dump to be uploaded. The dump is too large for the spool, which holds only its path
 * and the session that it came from, followed by one byte for each attempt.
 */
final class DumpRequest {
    // Why a dump was taken, as the server spells it.
    static final String MANUAL = "manual";
    static final String OOM = "oom";
    static final String LIMITER = "limiter";
    static final String PRESSURE = "pressure";

    // The byte of an attempt.
    static final int UPLOAD = 0;
    static final int STRIP = 1;

    private static final String TRIGGER_PARAMETER = "&trigger=";

    /** The stamp of a dump that is yet to be written. */
    private static final String ANY_STAMP = "";

    final File dump;
    final String query;
    private final String stamp;
    private final boolean delete;
    private final int[] attempts = new int[2];

    private DumpRequest(InputStream request) throws IOException {
        DataInputStream in = new DataInputStream(request);
        dump = new File(in.readUTF());
        stamp = in.readUTF();
        query = in.readUTF();
        delete = in.readBoolean();
        for (int attempt = in.read(); attempt >= 0; attempt = in.read()) {
            attempts[attempt == STRIP ? STRIP : UPLOAD]++;
        }
    }

    /** For a dump that the app hands over. */
    static void spool(Session session, File dump, boolean delete) throws IOException {
        if (!dump.isFile() || dump.length() == 0) {
            Log.warn("There is no heap dump at " + dump);
        } else if (session.isSampled()) {
            spool(session.spool, dump, queryOf(session, MANUAL), delete);
        } else if (delete) {
            dump.delete();
        }
    }

    static void spool(Spool spool, File dump, String query, boolean delete) throws IOException {
        spool.add(UUID.randomUUID(), Spool.DUMP, bytes(dump, stampOf(dump), query, delete));
    }

    /**
     * For a dump that the caller writes before it closes the request. So even if the process is killed halfway, no
     * unstripped file is there that the next start does not know of.
     */
    static SpoolFile announce(Spool spool, UUID id, File dump, String query) throws IOException {
        return spool.create(id, Spool.DUMP, bytes(dump, ANY_STAMP, query, true));
    }

    static String queryOf(Session session, String trigger) throws IOException {
        Facts facts = session.facts();
        String query = "appVersion=" + URLEncoder.encode(facts.appVersion, "UTF-8") + "&growthLimitBytes="
                + session.growthLimitBytes + "&sessionId=" + session.id() + TRIGGER_PARAMETER + trigger;
        return facts.build == null ? query : query + "&build=" + URLEncoder.encode(facts.build, "UTF-8");
    }

    static String withTrigger(String query, String trigger) {
        return query.replaceFirst(TRIGGER_PARAMETER + "\\w+", TRIGGER_PARAMETER + trigger);
    }

    /** Null if the request is damaged. */
    static @Nullable DumpRequest read(SpoolFile file) {
        try {
            return new DumpRequest(new ByteArrayInputStream(file.read()));
        } catch (IOException e) {
            Log.failed(e);
            return null;
        }
    }

    /** Deletes the dump of a request that is being dropped, whoever holds that. */
    static void abandon(File request) {
        try (InputStream in = new FileInputStream(request)) {
            new DumpRequest(in).releaseDump();
        } catch (IOException ignored) {
            // It is damaged, or another thread has settled it meanwhile.
        }
    }

    /** Whether the SDK took the dump by itself. A request of release 0.1.0 has no trigger. */
    boolean isCapture() {
        return query.contains(TRIGGER_PARAMETER) && !query.contains(TRIGGER_PARAMETER + MANUAL);
    }

    int attemptsTo(int step) {
        return attempts[step];
    }

    static void countAttempt(SpoolFile request, int step) throws IOException {
        request.append(new byte[] {(byte) step}, 1);
    }

    /** A newer file at the same path is another session's. */
    boolean dumpIsThere() {
        return dump.isFile() && (stamp.equals(ANY_STAMP) || stamp.equals(stampOf(dump)));
    }

    /** Deletes the original, unless it stays somebody else's. */
    void releaseDump() {
        if (delete && dumpIsThere()) {
            dump.delete();
        }
    }

    private static byte[] bytes(File dump, String stamp, String query, boolean delete) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(request);
        out.writeUTF(dump.getAbsolutePath());
        out.writeUTF(stamp);
        out.writeUTF(query);
        out.writeBoolean(delete);
        return request.toByteArray();
    }

    private static String stampOf(File dump) {
        return dump.length() + "@" + dump.lastModified();
    }
}
