package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Some days of an app's sessions, as columns of numbers. A row stands for the like deaths of one install in one hour,
 * or for one survivor and those that the sample left out for it. The deaths come first.
 */
final class SessionTable {
    /**
     * Up to this many times the usual number, an install's deaths count in full. Beyond it the install is in a crash
     * loop, and its deaths together weigh ever less, down to one: it is one piece of evidence, however often it
     * restarts.
     */
    private static final int LOOP_FROM = 5;

    record Deaths(int hour, List<String> values, long count, String install) {}

    /** {@code count} is an estimate where the survivors are a sample. */
    record Survivors(int hour, List<String> values, double count) {}

    /** A dimension, the text of each of its values, and the number of each row's value. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Column(Dimension dimension, List<String> values, int[] ofRow) {}

    final int hours;
    final int deadRows;
    final List<Column> columns = new ArrayList<>();
    final int[] hour;

    /** Of a row of deaths, their weight as evidence. */
    final double[] sessions;

    /** For each hour, the sessions that one row of survivors stands for, beside itself. */
    final double[] unread;

    private final List<Deaths> deaths;

    SessionTable(int hours, List<Dimension> dimensions, List<Deaths> deaths, List<Survivors> survivors) {
        this.hours = hours;
        this.deaths = deaths;
        deadRows = deaths.size();
        hour = new int[deadRows + survivors.size()];
        sessions = new double[hour.length];
        unread = new double[hours];
        List<List<String>> values = new ArrayList<>(hour.length);
        Map<String, Double> weights = weightOfADeathByInstall(deaths);
        for (Deaths row : deaths) {
            hour[values.size()] = row.hour();
            sessions[values.size()] = row.count() * weights.getOrDefault(row.install(), 1.0);
            values.add(row.values());
        }
        for (Survivors row : survivors) {
            hour[values.size()] = row.hour();
            sessions[values.size()] = row.count();
            unread[row.hour()] = row.count() - 1;
            values.add(row.values());
        }
        for (int i = 0; i < dimensions.size(); i++) {
            Column column = column(dimensions.get(i), values, i);
            if (column.values().size() > 1 && !isSymptom(column)) {
                columns.add(column);
            }
        }
    }

    Slice whole() {
        return new Slice(List.of(), IntStream.range(0, hour.length).toArray());
    }

    /** The weight of a row's deaths. */
    double deaths(int row) {
        return row < deadRows ? sessions[row] : 0;
    }

    /** A row of deaths as it was given. */
    Deaths given(int row) {
        return deaths.get(row);
    }

    boolean has(int row, Term term) {
        return columns.get(term.column()).ofRow()[row] == term.value();
    }

    Dimension dimension(Term term) {
        return columns.get(term.column()).dimension();
    }

    String value(Term term) {
        return columns.get(term.column()).values().get(term.value());
    }

    private static Map<String, Double> weightOfADeathByInstall(List<Deaths> deaths) {
        Map<String, Double> byInstall = new HashMap<>();
        deaths.forEach(row -> byInstall.merge(row.install(), (double) row.count(), Double::sum));
        double median = byInstall.values().stream()
                .sorted()
                .skip(Math.max(0, byInstall.size() - 1) / 2)
                .findFirst()
                .orElse(1.0);
        double full = LOOP_FROM * median;
        byInstall.replaceAll((install, count) -> count <= full ? 1 : Math.max(1, full * full / count) / count);
        return byInstall;
    }

    private static Column column(Dimension dimension, List<List<String>> rows, int position) {
        List<String> values = new ArrayList<>();
        Map<String, Integer> numbers = new HashMap<>();
        int[] ofRow = new int[rows.size()];
        for (int row = 0; row < ofRow.length; row++) {
            ofRow[row] = numbers.computeIfAbsent(rows.get(row).get(position), value -> {
                values.add(value);
                return values.size() - 1;
            });
        }
        return new Column(dimension, values, ofRow);
    }

    /**
     * Whether a session was in the foreground is known only from its snapshots, and a death can take those with it.
     * Where most sessions of one value died, that value follows from dying, and would explain any rise away.
     */
    private boolean isSymptom(Column column) {
        if (!column.dimension().equals(Dimension.FOREGROUND) || deadRows == hour.length) {
            return false;
        }
        double[] deadLessAlive = new double[column.values().size()];
        for (int row = 0; row < hour.length; row++) {
            deadLessAlive[column.ofRow()[row]] += row < deadRows ? sessions[row] : -sessions[row];
        }
        return IntStream.range(0, deadLessAlive.length).anyMatch(value -> deadLessAlive[value] > 0);
    }
}
