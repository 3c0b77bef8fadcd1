package dev.headroom.recaps;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.util.Map;

/**
 * Where a part of a recap is written.
 *
 * @param names the position of each text in the recap's list. Cells repeat a few texts, which are stored once
 */
public record RecapOutput(CodedOutputStream bytes, Map<String, Integer> names) {
    /** Small ones take least room. */
    public void number(long value) throws IOException {
        bytes.writeUInt64NoTag(value);
    }

    public void hash(long value) throws IOException {
        bytes.writeFixed64NoTag(value);
    }

    public void name(String text) throws IOException {
        number(names.computeIfAbsent(text, added -> names.size()));
    }
}
