package dev.headroom.sdk;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPOutputStream;

/**
 * Makes a stripped and gzipped copy for each {@link DumpRequest}, and deletes the original if it may. Only such a copy
 * is ever uploaded. It is made at the first chance, whatever the network, so that no original stays for long.
 */
final class StrippedCopies {
    /** Stripping can fail for lack of disk or memory, or because the process ends. */
    static final int MAX_ATTEMPTS = 5;

    /** A device may never meet an unmetered network, so the copies are bounded in number and in age. */
    static final int MAX_WAITING = 10;

    static final long MAX_AGE_MILLIS = 14 * Worker.DAY_MILLIS;

    /** Stripping takes a few megabytes, which must not be what kills the app. */
    private static final double MAX_UTILIZATION = 0.95;

    private final Session session;

    StrippedCopies(Session session) {
        this.session = session;
    }

    /** It exists only once it is whole. */
    File of(File request) throws IOException {
        return new File(session.spool.folder(), Spool.STRIPPED + "/" + Spool.idOf(request) + ".gz");
    }

    /** A request that can have no copy is dropped. One that fails for another reason waits for the next call. */
    void makeAll(Server server) throws IOException {
        List<File> requests = session.spool.list(Spool.DUMP);
        for (int i = 0; i < requests.size() && !server.isCancelled(); i++) {
            try (SpoolFile held = SpoolFile.claim(requests.get(i))) {
                if (held != null && !tend(held, requests.size() - i > MAX_WAITING, server)) {
                    held.discard();
                }
            } catch (IOException e) {
                Log.failed(e);
            }
        }
        deleteStrays();
    }

    /** Returns whether the request stays. */
    private boolean tend(SpoolFile held, boolean surplus, Server server) throws IOException {
        DumpRequest request = DumpRequest.read(held);
        if (request == null) {
            return false;
        }
        File copy = of(held.path);
        String problem = null;
        if (surplus || (copy.exists() && System.currentTimeMillis() - copy.lastModified() > MAX_AGE_MILLIS)) {
            problem = "it has waited too long";
        } else if (!copy.exists()) {
            if (session.platform.usedBytes() > MAX_UTILIZATION * session.growthLimitBytes) {
                return true;
            }
            try {
                make(held, request, copy, server);
            } catch (Unstrippable e) {
                problem = "it cannot be stripped of private data: " + e.getMessage();
            }
        }
        if (problem != null) {
            Log.warn("The heap dump " + request.dump + " is not sent, because " + problem);
        }
        request.releaseDump();
        return problem == null;
    }

    private void make(SpoolFile held, DumpRequest request, File copy, Server server) throws IOException {
        requireOriginal(request);
        if (request.attemptsTo(DumpRequest.STRIP) >= MAX_ATTEMPTS) {
            throw new Unstrippable("that has failed " + MAX_ATTEMPTS + " times");
        }
        DumpRequest.countAttempt(held, DumpRequest.STRIP);
        File part = new File(
                Spool.privateFolder(new File(session.spool.folder(), Spool.STRIPPED)), copy.getName() + ".part");
        try {
            try (FileOutputStream file = new FileOutputStream(part);
                    GZIPOutputStream out = new Packer(file, server)) {
                DumpFiles.strip(request.dump, out, new Allowlist(session.platform.deviceNames()));
                out.finish();
                // The original is about to go.
                file.getFD().sync();
            }
            // Had it changed between the two passes, the second would have taken data for references.
            requireOriginal(request);
            if (!part.renameTo(copy)) {
                throw new IOException("Cannot write " + copy);
            }
        } finally {
            part.delete();
        }
    }

    private static void requireOriginal(DumpRequest request) throws Unstrippable {
        if (!request.dumpIsThere()) {
            throw new Unstrippable("it has been deleted or replaced");
        }
    }

    /**
     * Copies and captured dumps are named for their request. A request comes before its files, so those are listed
     * first.
     */
    private void deleteStrays() throws IOException {
        List<File> files = new ArrayList<>();
        for (File folder : session.spool.dumpFolders()) {
            Collections.addAll(files, Spool.filesIn(folder));
        }
        Set<String> ids = new HashSet<>();
        for (File request : session.spool.list(Spool.DUMP)) {
            ids.add(Spool.idOf(request));
        }
        for (File file : files) {
            if (!ids.contains(file.getName().split("\\.", -1)[0])) {
                file.delete();
            }
        }
    }

    /** Breaks off when the SDK is stopped. */
    private static final class Packer extends GZIPOutputStream {
        private final Server server;

        Packer(OutputStream out, Server server) throws IOException {
            super(out, 1 << 16);
            this.server = server;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int count) throws IOException {
            server.requireRunning();
            super.write(bytes, offset, count);
        }
    }
}
