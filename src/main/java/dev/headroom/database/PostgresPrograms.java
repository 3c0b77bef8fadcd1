package dev.headroom.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.lang3.SystemUtils;
import org.springframework.util.FileSystemUtils;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL programs that ship in the jar: unpacked once, and never run as root. */
final class PostgresPrograms {
    /** The major version, which is a storage format. */
    static final String VERSION = "18";

    private static final String FOLDER = "postgres-18.3";
    private static final int NOBODY = 65534;
    private static final boolean ROOT = SystemUtils.IS_OS_LINUX && new UnixSystem().getUid() == 0;

    private final Path home;

    PostgresPrograms(DataFolder folder) throws IOException {
        // Root's data folder is usually under /root, where the unprivileged server could not load its libraries.
        home = ROOT ? Path.of("/var/cache/headroom", FOLDER) : folder.resolve(FOLDER);
        if (!Files.isDirectory(home)) {
            unpack();
        }
    }

    /** Lets the server's user own a path. */
    void handOver(Path path) throws IOException {
        if (ROOT) {
            Files.setAttribute(path, "unix:uid", NOBODY);
            Files.setAttribute(path, "unix:gid", NOBODY);
        }
    }

    /** Runs a program on a cluster, with the given standard input, and waits for it. */
    void run(Path cluster, String input, String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = cluster.resolveSibling(program + ".out");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(cluster.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(PG|LC_|HEADROOM_|SPRING_).*"));
        builder.environment().put("LC_ALL", "C");
        // Through /proc, the server reaches its folder without needing to enter the folders above it.
        builder.environment().put("PGDATA", ROOT ? "/proc/self/cwd" : cluster.toString());
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed in " + cluster + ": "
                    + Files.readString(output).strip());
        }
        Files.delete(output);
    }

    private void unpack() throws IOException {
        Path parent = Files.createDirectories(requireNonNull(home.getParent()));
        Path draft = Files.createTempDirectory(parent, FOLDER);
        try (var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive())))) {
            for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
                Path path = entry.resolveIn(draft);
                Files.createDirectories(entry.isDirectory() ? path : requireNonNull(path.getParent()));
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, path);
                }
            }
        }
        try (Stream<Path> paths = Files.walk(draft)) {
            for (Path path : paths.toList()) {
                DataFolder.restrict(path, "rwxr-xr-x");
            }
        }
        if (ROOT) {
            DataFolder.restrict(parent, "rwxr-xr-x");
        }
        // Of two that start at once, one renames first. Its copy serves both.
        if (!draft.toFile().renameTo(home.toFile())) {
            FileSystemUtils.deleteRecursively(draft);
        }
    }

    private static InputStream archive() throws IOException {
        String architecture =
                System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm_64");
        // The macOS programs are universal binaries.
        String platform = SystemUtils.IS_OS_MAC
                ? "darwin-arm_64"
                : (SystemUtils.IS_OS_WINDOWS ? "windows-" : "linux-") + architecture;
        InputStream archive = PostgresPrograms.class.getResourceAsStream("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new IOException(
                    "There is no embedded PostgreSQL for " + platform + ". Set SPRING_DATASOURCE_URL to use your own.");
        }
        return archive;
    }
}
