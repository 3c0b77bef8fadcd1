package dev.headroom.recaps;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.List;

/** Reads what {@link RecapOutput} wrote. */
public record RecapInput(CodedInputStream bytes, List<String> names) {
    public long number() throws IOException {
        return bytes.readUInt64();
    }

    public long hash() throws IOException {
        return bytes.readFixed64();
    }

    public String name() throws IOException {
        return names.get(bytes.readUInt32());
    }
}
