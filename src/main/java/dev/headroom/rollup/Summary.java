package dev.headroom.rollup;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A tally for each measure. */
public final class Summary {
    final Map<Measure, Tally> tallies = new EnumMap<>(Measure.class);

    public Tally of(Measure measure) {
        Tally tally = tallies.get(measure);
        if (tally == null) {
            tally = new Tally();
            tallies.put(measure, tally);
        }
        return tally;
    }

    void add(Summary other, int sign) {
        other.tallies.forEach((measure, tally) -> of(measure).add(tally, sign));
    }

    boolean isEmpty() {
        return tallies.values().stream().allMatch(Tally::isEmpty);
    }

    /** Adds these measures' stored forms. Each holds one tally, or several that add up. */
    void add(List<Measure> measures, List<byte[]> stored, int sign) {
        for (int i = 0; i < measures.size(); i++) {
            byte[] tallies = stored.get(i);
            if (tallies.length > 0) {
                of(measures.get(i)).addAll(tallies, sign);
            }
        }
    }

    /** A measure as its column stores it. */
    byte @Nullable [] encode(Measure measure) {
        Tally tally = tallies.get(measure);
        return tally == null ? null : Encoding.bytes(tally::writeTo);
    }

    int bytes() {
        int bytes = 0;
        for (Tally tally : tallies.values()) {
            bytes += tally.bytes();
        }
        return bytes;
    }

    static String columns(List<Measure> measures) {
        return measures.stream().map(Measure::column).collect(Collectors.joining(", "));
    }
}
