package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.heap.BadDumpException;
import java.nio.ByteBuffer;
import java.util.List;

/** The first bytes of a dump. */
record HprofPreamble(boolean android, int idSize, Dialect dialect) {
    /** The version with its terminator, the size of an id, and a timestamp. */
    static final int BYTES = 19 + 4 + 8;

    private static final String ANDROID = "JAVA PROFILE 1.0.3\0";
    private static final List<String> VERSIONS = List.of(ANDROID, "JAVA PROFILE 1.0.2\0", "JAVA PROFILE 1.0.1\0");

    /** The whole of Tailor's header. Its ids have four bytes. */
    static final String TAILOR = "JAVA PROFILE 6.0.1";

    static HprofPreamble read(ByteBuffer bytes) {
        String version = ISO_8859_1
                .decode(bytes.slice(0, Math.min(bytes.limit(), ANDROID.length())))
                .toString();
        if (version.isEmpty()) {
            throw new BadDumpException("The file is empty");
        }
        if (version.startsWith(TAILOR)) {
            return new HprofPreamble(true, 4, Dialect.TAILOR);
        }
        if (!TAILOR.startsWith(version) && VERSIONS.stream().noneMatch(known -> known.startsWith(version))) {
            throw new BadDumpException(
                    "The file is not an hprof heap dump: it does not start with JAVA PROFILE 1.0.2 or 1.0.3");
        }
        if (bytes.limit() < BYTES) {
            throw BadDumpException.cutOff("it ends within its header");
        }
        int idSize = bytes.getInt(ANDROID.length());
        if (idSize != 4 && idSize != 8) {
            throw BadDumpException.damaged("its header gives ids " + idSize + " bytes, where 4 or 8 are possible");
        }
        return new HprofPreamble(version.equals(ANDROID), idSize, Dialect.WHOLE);
    }
}
