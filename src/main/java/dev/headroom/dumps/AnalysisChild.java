package dev.headroom.dumps;

import dev.headroom.cli.AnalyzeCommand;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * The child process: {@code analyze --json} on a dump that comes through standard input. Its copy of the dump has no
 * name, and it halts when the service's end of the pipe closes. So neither outlives a {@code kill -9}.
 */
public final class AnalysisChild {
    public static final String NAME = "analyze-upload";

    /** With this option and a size, a mapping follows the dump on standard input. */
    static final String MAPPING_BYTES = "--mapping-bytes=";

    private AnalysisChild() {}

    /** Takes the dump's size and then options for {@code analyze}, and returns that command's exit code. */
    public static int run(List<String> arguments) {
        yieldToService();
        List<String> command = new ArrayList<>(List.of("--json"));
        List<FileChannel> copies = new ArrayList<>();
        try {
            command.add(receive(Long.parseLong(arguments.get(0)), copies).toString());
            for (String option : arguments.subList(1, arguments.size())) {
                command.add(
                        option.startsWith(MAPPING_BYTES)
                                ? "--mapping="
                                        + receive(Long.parseLong(option.substring(MAPPING_BYTES.length())), copies)
                                : option);
            }
            haltWithParent();
            return AnalyzeCommand.runInProcess(command);
        } catch (EOFException serviceHasGone) {
            return AnalyzeCommand.FAILED;
        } catch (IOException e) {
            System.err.println("Cannot copy the dump to java.io.tmpdir: " + e);
            return AnalyzeCommand.FAILED;
        } finally {
            copies.forEach(IOUtils::closeQuietly);
        }
    }

    /** Copies the next file from standard input. The path leads to it while its channel, added to the list, is open. */
    private static Path receive(long size, List<FileChannel> open) throws IOException {
        Path name = Files.createTempFile("headroom-", ".upload");
        Object inode = name.getFileSystem().supportedFileAttributeViews().contains("unix") ? inode(name) : null;
        // Unix unlinks the file as it opens. Windows keeps the name, and deletes the file when the process ends.
        var copy = FileChannel.open(
                name, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        open.add(copy);
        if (IOUtils.copyLarge(System.in, Channels.newOutputStream(copy), 0, size, new byte[1 << 16]) < size) {
            throw new EOFException();
        }
        return inode == null ? name : descriptorOf(inode, size);
    }

    /** The one path that still leads to an open file after it has been unlinked. */
    private static Path descriptorOf(Object inode, long size) throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/dev/fd"))) {
            return descriptors
                    .filter(open -> isFile(open, inode, size))
                    .findAny()
                    .orElseThrow(() -> new IOException("it is not in /dev/fd"));
        }
    }

    private static boolean isFile(Path descriptor, Object inode, long size) {
        try {
            return inode.equals(inode(descriptor)) && Files.size(descriptor) == size;
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private static Object inode(Path file) throws IOException {
        return Files.getAttribute(file, "unix:ino");
    }

    private static void haltWithParent() {
        var watch = new Thread(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException broken) {
                // As good as closed.
            }
            Runtime.getRuntime().halt(AnalyzeCommand.FAILED);
        });
        watch.setDaemon(true);
        watch.start();
    }

    /** Where memory runs out, Linux should kill this process rather than the service or PostgreSQL. */
    private static void yieldToService() {
        try {
            Files.writeString(Path.of("/proc/self/oom_score_adj"), "1000", StandardOpenOption.WRITE);
        } catch (IOException notLinux) {
            // The cap on the heap still holds.
        }
    }
}
