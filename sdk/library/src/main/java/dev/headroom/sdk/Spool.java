package dev.headroom.sdk;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The folder where batches and upload requests wait, each in a file named {@code <time>_<id><suffix>}. The processes
 * of an app share it, through {@link SpoolFile}'s locks.
 */
final class Spool {
    static final String BATCH = ".batch";
    static final String DUMP = ".dump";

    // The names of its other files and folders.
    static final String INSTRUCTIONS = "instructions";
    static final String CAPTURE_QUOTA = "capture-quota";
    static final String GRAPH_NOTES = "graph-notes";
    static final String STRIPPED = "stripped-dumps";
    private static final String UNSTRIPPED = "unstripped-dumps";

    static final long MAX_BYTES = 8 << 20;
    static final int MAX_FILES = 1_000;

    private static final Pattern NAME = Pattern.compile("\\d+_[0-9a-f-]{36}\\.\\w+");
    private static final int UUID_CHARS = 36;

    private static long lastFileTime;

    private final @Nullable File chosenFolder;
    private final Platform platform;
    private volatile @Nullable String installId;

    /** Does no I/O, which on Android even naming the default folder would. */
    Spool(@Nullable File chosenFolder, Platform platform) {
        this.chosenFolder = chosenFolder;
        this.platform = platform;
    }

    File folder() throws IOException {
        return privateFolder(chosenFolder != null ? chosenFolder : platform.folder());
    }

    /** For the dumps that the SDK takes. It may be missing. */
    File unstrippedFolder() throws IOException {
        File better = platform.unstrippedFolder();
        return better != null ? better : new File(folder(), UNSTRIPPED);
    }

    List<File> dumpFolders() throws IOException {
        return Arrays.asList(unstrippedFolder(), new File(folder(), STRIPPED));
    }

    /** None if the folder is missing. */
    static File[] filesIn(File folder) {
        File[] files = folder.listFiles();
        return files == null ? new File[0] : files;
    }

    /** Creates the folder if it is missing, for its owner alone. */
    static File privateFolder(File folder) throws IOException {
        if (folder.mkdirs()) {
            folder.setReadable(false, false);
            folder.setWritable(false, false);
            folder.setExecutable(false, false);
            folder.setReadable(true);
            folder.setWritable(true);
            folder.setExecutable(true);
        }
        if (!folder.isDirectory()) {
            throw new IOException("Cannot create the spool folder " + folder);
        }
        return folder;
    }

    /** Starts a file, which nobody sends until the caller closes it. */
    SpoolFile create(UUID id, String suffix, byte[] content) throws IOException {
        if (erasedByAnotherProcess()) {
            throw new IOException("Another process has erased the spool. This one records nothing more.");
        }
        makeRoom(content.length);
        return SpoolFile.create(new File(folder(), nextFileTime() + "_" + id + suffix), content);
    }

    void add(UUID id, String suffix, byte[] content) throws IOException {
        create(id, suffix, content).close();
    }

    /** The SDK's own files of one kind, oldest first. */
    List<File> list(String suffix) throws IOException {
        File[] files = folder().listFiles((folder, name) ->
                name.endsWith(suffix) && NAME.matcher(name).matches());
        List<File> sorted = files == null ? new ArrayList<>() : new ArrayList<>(Arrays.asList(files));
        Collections.sort(sorted);
        return sorted;
    }

    static String idOf(File file) {
        int start = file.getName().indexOf('_') + 1;
        return file.getName().substring(start, start + UUID_CHARS);
    }

    /** A random id, drawn by the first process that asks. */
    String installId() throws IOException {
        synchronized (Spool.class) {
            if (installId == null) {
                installId = SharedText.update(
                        installIdFile(),
                        id -> id.length() == UUID_CHARS ? id : UUID.randomUUID().toString());
            }
            return installId;
        }
    }

    /** Null before the first call of {@link #installId}. No I/O. */
    @Nullable
    String knownInstallId() {
        return installId;
    }

    /**
     * Deletes all of the SDK's files, whoever holds them. The install id's file is emptied instead, which tells the
     * app's other processes that this was meant, and that nobody has merely cleared the folder.
     */
    void erase() throws IOException {
        new FileOutputStream(installIdFile()).close();
        for (File request : list(DUMP)) {
            DumpRequest.abandon(request);
        }
        List<File> files = list("");
        Collections.addAll(files, Exits.notesIn(folder()));
        Collections.addAll(files, new File(folder(), INSTRUCTIONS), new File(folder(), CAPTURE_QUOTA));
        List<File> folders = new ArrayList<>(dumpFolders());
        folders.add(new File(folder(), GRAPH_NOTES));
        for (File folder : folders) {
            Collections.addAll(files, filesIn(folder));
        }
        files.addAll(folders);
        for (File file : files) {
            file.delete();
        }
    }

    /** Always later than this process's last, so that its files sort in the order in which it made them. */
    private static synchronized long nextFileTime() {
        lastFileTime = Math.max(lastFileTime + 1, System.currentTimeMillis());
        return lastFileTime;
    }

    private boolean erasedByAnotherProcess() throws IOException {
        String own = installId;
        if (own == null) {
            return false;
        }
        try (InputStream in = new FileInputStream(installIdFile())) {
            return !own.equals(Streams.readText(in, new byte[UUID_CHARS]));
        } catch (FileNotFoundException cleared) {
            return false;
        }
    }

    private File installIdFile() throws IOException {
        return new File(folder(), "install-id");
    }

    /** Drops the oldest readings first. Rates are made of session starts, OOMs and exits, so those go last. */
    private void makeRoom(long neededBytes) throws IOException {
        List<File> files = list("");
        long excessBytes = neededBytes - MAX_BYTES;
        int excessFiles = files.size() + 1 - MAX_FILES;
        for (File file : files) {
            excessBytes += file.length();
        }
        for (boolean readingsOnly : new boolean[] {true, false}) {
            for (File file : files) {
                if (excessBytes <= 0 && excessFiles <= 0) {
                    return;
                }
                long length = file.length();
                if (evict(file, readingsOnly)) {
                    excessBytes -= length;
                    excessFiles--;
                }
            }
        }
    }

    private static boolean evict(File file, boolean readingsOnly) throws IOException {
        boolean batch = file.getName().endsWith(BATCH);
        try (SpoolFile held = SpoolFile.claim(file)) {
            if (held == null || (readingsOnly && !(batch && new Batch(held.read()).holdsOnlyReadings()))) {
                return false;
            }
            if (!batch) {
                DumpRequest.abandon(file);
            }
            held.discard();
            Log.warn("The spool is full. Its oldest files are dropped.");
            return true;
        }
    }
}
