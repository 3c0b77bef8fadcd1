package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The cohorts in a row of rollups. An open row has one. A sealed row has many: each of its columns is a deflated list,
 * with an entry for each cohort, so that a report still inflates only the measures that it needs.
 */
final class StoredCohorts {
    /** One cohort's encoded tallies, in the order of the measures that were asked for. Empty where it has none. */
    interface Visitor {
        void visit(String cohort, List<byte[]> tallies);
    }

    static final byte[] NONE = {};

    private StoredCohorts() {}

    /** A sealed row can take hundreds of kilobytes, and the driver holds all the rows that it fetches at once. */
    static JdbcTemplate fetchingFewRows(JdbcTemplate jdbc) {
        var few = new JdbcTemplate(requireNonNull(jdbc.getDataSource()));
        few.setFetchSize(200);
        return few;
    }

    /** The columns that {@link #forEach} reads. */
    static String columns(List<Measure> measures) {
        return "cohort, cohorts, " + Summary.columns(measures);
    }

    /** Reads a row that starts with the {@link #columns} of so many measures. */
    static void forEach(ResultSet row, int measures, Visitor visitor) throws SQLException {
        List<byte[]> columns = new ArrayList<>(measures);
        for (int i = 0; i < measures; i++) {
            columns.add(Objects.requireNonNullElse(row.getBytes(3 + i), NONE));
        }
        byte[] cohorts = row.getBytes(2);
        if (cohorts == null) {
            visitor.visit(row.getString(1), columns);
            return;
        }
        try {
            List<@Nullable CodedInputStream> lists = new ArrayList<>(measures);
            for (byte[] column : columns) {
                lists.add(column.length == 0 ? null : inflated(column));
            }
            for (CodedInputStream names = inflated(cohorts); !names.isAtEnd(); ) {
                List<byte[]> tallies = new ArrayList<>(measures);
                int bytes = 0;
                for (CodedInputStream list : lists) {
                    byte[] tally = list == null ? NONE : list.readByteArray();
                    tallies.add(tally);
                    bytes += tally.length;
                }
                // Most cohorts tell readings apart, and have nothing in the measures of sessions.
                if (bytes == 0) {
                    names.skipRawBytes(names.readUInt32());
                } else {
                    visitor.visit(names.readString(), tallies);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A column of a sealed row, or null where all its entries are empty. */
    static byte @Nullable [] list(List<byte[]> entries) {
        if (entries.stream().allMatch(entry -> entry.length == 0)) {
            return null;
        }
        var deflated = new ByteArrayOutputStream();
        var deflater = new Deflater();
        // Histograms are small numbers that seldom repeat as a run, so short matches cost more than they save.
        deflater.setStrategy(Deflater.FILTERED);
        try (var out = new DeflaterOutputStream(deflated, deflater, 1 << 14)) {
            out.write(Encoding.bytes(list -> {
                for (byte[] entry : entries) {
                    list.writeByteArrayNoTag(entry);
                }
            }));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return deflated.toByteArray();
    }

    private static CodedInputStream inflated(byte[] column) throws IOException {
        var inflater = new Inflater();
        // By default it would be fed 512 bytes at a time, which keeps zlib out of its fast loop.
        try (var in = new InflaterInputStream(new ByteArrayInputStream(column), inflater, column.length)) {
            return CodedInputStream.newInstance(in.readAllBytes());
        } finally {
            inflater.end();
        }
    }
}
