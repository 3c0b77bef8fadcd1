package dev.headroom.dumps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.cli.AnalyzeCommand;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.http.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Runs {@link AnalysisChild} within the caps on heap and time. */
@Component
class AnalysisLauncher {
    private static final int MAX_OUTPUT_BYTES = 32 << 20;
    private static final int MAX_ERROR_BYTES = 8 << 10;
    private static final int MAX_CAUSE = 500;

    /** The JVM's, for -XX:+ExitOnOutOfMemoryError. */
    private static final int JVM_OUT_OF_MEMORY = 3;

    private final DumpSettings settings;

    AnalysisLauncher(DumpSettings settings) {
        this.settings = settings;
    }

    /**
     * Calls {@code heartbeat} every few seconds, and gives up if that throws.
     *
     * @param mapping the mapping file, or no bytes
     * @throws IOException if the child ended for a reason that may pass
     */
    DumpAnalysis analyse(
            InputStream dump, long size, byte[] mapping, @Nullable Long growthLimitBytes, Runnable heartbeat)
            throws UnfitDump, IOException, InterruptedException {
        ProcessBuilder command = ChildCommand.of(settings.analysisHeap(), size, growthLimitBytes);
        if (mapping.length > 0) {
            command.command().add(AnalysisChild.MAPPING_BYTES + mapping.length);
        }
        Process child = command.start();
        ExecutorService pipes = Executors.newCachedThreadPool();
        try {
            Future<?> fed = pipes.submit(() -> feed(dump, mapping, child));
            Future<byte[]> output = pipes.submit(() -> start(child.getInputStream(), MAX_OUTPUT_BYTES + 1));
            Future<byte[]> errors = pipes.submit(() -> start(child.getErrorStream(), MAX_ERROR_BYTES));
            await(child, heartbeat);
            fed.get();
            return outcome(child.exitValue(), output.get(), new String(errors.get(), UTF_8).strip());
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            child.destroyForcibly();
            pipes.shutdown();
        }
    }

    private void await(Process child, Runnable heartbeat) throws UnfitDump, InterruptedException {
        long deadline = System.nanoTime() + settings.analysisTimeout().toNanos();
        long beat = DumpQueue.LEASE.dividedBy(5).toNanos();
        while (!child.waitFor(Math.min(beat, deadline - System.nanoTime()), TimeUnit.NANOSECONDS)) {
            if (System.nanoTime() - deadline >= 0) {
                throw new UnfitDump(
                        "The analysis took over " + settings.analysisTimeout().toSeconds()
                                + " s. Raise headroom.dumps.analysis-timeout, and upload the dump again.");
            }
            heartbeat.run();
        }
    }

    private DumpAnalysis outcome(int exitCode, byte[] output, String errors) throws UnfitDump, IOException {
        return switch (exitCode) {
            case AnalyzeCommand.DONE -> {
                if (output.length > MAX_OUTPUT_BYTES) {
                    throw BoundedResult.tooLarge();
                }
                yield JsonMapper.shared().readValue(output, DumpAnalysis.class);
            }
            // The JVM's own warnings may come before the cause.
            case AnalyzeCommand.BAD_DUMP ->
                throw new UnfitDump(Text.clipped(errors.substring(errors.lastIndexOf('\n') + 1), MAX_CAUSE));
            case AnalyzeCommand.OUT_OF_MEMORY, JVM_OUT_OF_MEMORY ->
                throw new UnfitDump("The analysis needs more than "
                        + settings.analysisHeap().toMegabytes()
                        + " MiB of memory. Raise headroom.dumps.analysis-heap, and upload the dump again.");
            default -> throw new IOException("The analysis ended with exit code " + exitCode + ". " + errors);
        };
    }

    /** Leaves the pipe open: the child takes its end for the end of this process. */
    private static void feed(InputStream dump, byte[] mapping, Process child) {
        try {
            dump.transferTo(child.getOutputStream());
            child.getOutputStream().write(mapping);
            child.getOutputStream().flush();
        } catch (IOException childHasEnded) {
            // Its exit code tells why.
        } catch (RuntimeException databaseTrouble) {
            child.destroyForcibly();
            throw databaseTrouble;
        }
    }

    /** Reads all, so that the child never blocks, and keeps the first so many bytes. */
    private static byte[] start(InputStream pipe, int bytes) throws IOException {
        byte[] kept = pipe.readNBytes(bytes);
        pipe.transferTo(OutputStream.nullOutputStream());
        return kept;
    }
}
