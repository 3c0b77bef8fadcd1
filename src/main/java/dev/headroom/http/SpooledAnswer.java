package dev.headroom.http;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headroom.database.Reading;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * Puts a large report's answer in a file. Only one such report may be in memory at a time, so all others would else
 * wait for however slowly its client reads.
 */
final class SpooledAnswer extends HttpServletResponseWrapper implements AutoCloseable {
    private final Reading reading;
    private @Nullable FileChannel file;

    SpooledAnswer(HttpServletResponse response, Reading reading) {
        super(response);
        this.reading = reading;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        if (!reading.isLarge()) {
            return super.getOutputStream();
        }
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("headroom-", ".report"), READ, WRITE, DELETE_ON_CLOSE);
        }
        OutputStream out = Channels.newOutputStream(file);
        return new BlockingOutput() {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                out.write(bytes, from, length);
            }
        };
    }

    /** An error's answer takes the place of what was written. */
    @Override
    public void resetBuffer() {
        super.resetBuffer();
        close();
    }

    /** Ends the reading, and only then sends what is in the file. */
    void send() throws IOException {
        if (file != null) {
            reading.close();
            Channels.newInputStream(file.position(0)).transferTo(super.getOutputStream());
        }
    }

    @Override
    public void close() {
        try (FileChannel unused = file) {
            file = null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
