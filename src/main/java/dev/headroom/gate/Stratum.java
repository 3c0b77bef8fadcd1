package dev.headroom.gate;

import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;

/** Sessions whose use of memory is alike, whatever their release. */
record Stratum(String deviceClass, String process, String origin, String foreground) {
    static Stratum of(GroupKey key) {
        return new Stratum(
                key.value(Dimension.DEVICE_CLASS),
                key.value(Dimension.PROCESS),
                key.value(Dimension.ORIGIN),
                key.value(Dimension.FOREGROUND));
    }
}
