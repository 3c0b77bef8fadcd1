package dev.headroom.http;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;

/** A response's stream for a report, which is written on the request's own thread. */
abstract class BlockingOutput extends ServletOutputStream {
    @Override
    public abstract void write(byte[] bytes, int from, int length) throws IOException;

    @Override
    public final void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public final boolean isReady() {
        return true;
    }

    @Override
    public final void setWriteListener(WriteListener listener) {
        throw new IllegalStateException("A report is not asynchronous");
    }
}
