package dev.headroom.database;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Where Headroom keeps the embedded database and the secrets that it makes. Only their owner can read them. */
@Component
public class DataFolder {
    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private static final int STICKY = 1 << 9;
    private static final Logger log = LoggerFactory.getLogger(DataFolder.class);

    private final Path root;
    private boolean prepared;

    public DataFolder(Environment settings) {
        // For a user without a passwd entry, JDK 17's home is a question mark.
        String home = System.getProperty("user.home");
        String standard = Path.of(home.equals("?") ? settings.getProperty("HOME", ".") : home, ".headroom")
                .toString();
        root = Path.of(
                        settings.getProperty("headroom.data-dir", standard),
                        settings.getProperty("headroom.data-subfolder", ""))
                .toAbsolutePath();
    }

    /** A path in the folder, which is created on first use: a service with its own database and token needs none. */
    public synchronized Path resolve(String name) throws IOException {
        if (!prepared) {
            Files.createDirectories(root);
            makePrivate();
            prepared = true;
        }
        return root.resolve(name);
    }

    /** The secrets and the database are private in themselves too, so a folder that must stay open gives none away. */
    private void makePrivate() throws IOException {
        // A sticky folder is meant to be shared, as /tmp is, and closing it would shut other programs out.
        if (POSIX && ((int) Files.getAttribute(root, "unix:mode") & STICKY) == 0) {
            try {
                restrict(root, "rwx------");
            } catch (FileSystemException e) {
                log.warn("{} is not Headroom's to make private: {}", root, e.getReason());
            }
        }
    }

    /** The secret in the named file, made first if there is none. */
    public String secret(String name, Supplier<String> maker) throws IOException {
        Path file = resolve(name);
        if (!Files.exists(file) || Files.readString(file).isBlank()) {
            writePrivate(name, maker.get() + "\n");
        }
        return Files.readString(file).strip();
    }

    void writePrivate(String name, String text) throws IOException {
        Path target = resolve(name);
        // A temporary file is born readable by its owner alone.
        Path draft = Files.createTempFile(root, name, ".tmp");
        Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    static void restrict(Path path, String permissions) throws IOException {
        if (POSIX) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        }
    }
}
