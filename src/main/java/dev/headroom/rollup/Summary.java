package dev.headroom.rollup;

import com.google.protobuf.CodedInputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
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

    /** Adds the measures' columns of a row of rollups. */
    void addFrom(ResultSet row, int firstColumn, List<Measure> measures) throws SQLException {
        int column = firstColumn;
        for (Measure measure : measures) {
            byte[] stored = row.getBytes(column++);
            if (stored != null) {
                of(measure).addFrom(CodedInputStream.newInstance(stored));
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
