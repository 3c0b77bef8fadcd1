package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.google.protobuf.CodedInputStream;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.DumpedNames;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a trace says beside its graphs, of the device and its processes. Any of it can be missing. */
final class TraceFacts {
    private static final int PROCESS_TREE = 2 << 3 | BYTES;
    private static final int SYSTEM_INFO = 45 << 3 | BYTES;
    private static final int MAPPING = 64 << 3 | BYTES;
    private static final int ART_METADATA = 131 << 3 | BYTES;

    // google/husky/husky:15/AP3A.241005.015/12366759:user/release-keys
    private static final Pattern FINGERPRINT = Pattern.compile("(?<brand>[^/]*+)/[^:]*+:[^/]*+/(?<id>[^/]*+)/");

    final TraceMappings mappings = new TraceMappings();
    private final Map<Integer, String> processNames = new HashMap<>();
    private final Map<Integer, Long> failedAllocations = new HashMap<>();
    private int apiLevel;
    private String manufacturer = "";
    private String fingerprint = "";

    /** Reads or skips one field of a packet. */
    void read(int tag, CodedInputStream packet) throws IOException {
        switch (tag) {
            case PROCESS_TREE -> readProcessTree(Wire.message(packet));
            case SYSTEM_INFO -> readSystemInfo(Wire.message(packet));
            case MAPPING -> mappings.read(Wire.message(packet));
            case ART_METADATA -> readArtMetadata(Wire.message(packet));
            default -> packet.skipField(tag);
        }
    }

    /** Older traces name no manufacturer. The brand in their fingerprint is mostly the same word. */
    @Nullable
    AndroidBuild build() {
        if (apiLevel <= 0) {
            return null;
        }
        Matcher parts = FINGERPRINT.matcher(fingerprint);
        return parts.lookingAt()
                ? new AndroidBuild(
                        apiLevel, manufacturer.isEmpty() ? parts.group("brand") : manufacturer, parts.group("id"))
                : new AndroidBuild(apiLevel, manufacturer, "");
    }

    @Nullable
    String processName(int pid) {
        return processNames.get(pid);
    }

    /** In bytes, if the process was dumped because it ran out of memory. */
    @Nullable
    Long failedAllocation(int pid) {
        return failedAllocations.get(pid);
    }

    private void readProcessTree(CodedInputStream in) throws IOException {
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (tag == (1 << 3 | BYTES)) {
                readProcess(Wire.message(in));
            } else {
                in.skipField(tag);
            }
        }
    }

    private void readProcess(CodedInputStream in) throws IOException {
        int pid = 0;
        String command = null;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (tag == (1 << 3 | NUMBER)) {
                pid = in.readInt32();
            } else if (tag == (3 << 3 | BYTES) && command == null) {
                command = in.readString();
            } else {
                in.skipField(tag);
            }
        }
        nameProcess(pid, command);
    }

    private void readSystemInfo(CodedInputStream in) throws IOException {
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case 2 << 3 | BYTES -> fingerprint = in.readString();
                case 5 << 3 | NUMBER -> apiLevel = in.readInt32();
                case 14 << 3 | BYTES -> manufacturer = in.readString();
                default -> in.skipField(tag);
            }
        }
    }

    private void readArtMetadata(CodedInputStream in) throws IOException {
        int pid = 0;
        String process = null;
        long failedBytes = 0;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case 1 << 3 | NUMBER -> pid = in.readInt32();
                case 3 << 3 | BYTES -> process = in.readString();
                case 5 << 3 | NUMBER -> failedBytes = in.readInt64();
                default -> in.skipField(tag);
            }
        }
        nameProcess(pid, process);
        if (failedBytes > 0) {
            failedAllocations.put(pid, failedBytes);
        }
    }

    private void nameProcess(int pid, @Nullable String name) {
        if (name != null) {
            processNames.put(pid, DumpedNames.printable(name));
        }
    }
}
