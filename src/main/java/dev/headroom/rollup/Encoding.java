package dev.headroom.rollup;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Protobuf's varints, written to memory, where no I/O can fail. */
final class Encoding {
    private Encoding() {}

    interface Writer {
        void writeTo(CodedOutputStream out) throws IOException;
    }

    static byte[] bytes(Writer writer) {
        var bytes = new ByteArrayOutputStream(0);
        CodedOutputStream out = CodedOutputStream.newInstance(bytes, 512);
        try {
            writer.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
