package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The values that an app hardly had on the table's first day, such as a version that is rolling out. One of those has
 * no history of its own to be judged by: if it dies often from its first hour, that is the news.
 */
final class Newcomers {
    private static final int DAY = 24;

    /** A few stray old sessions are no history, so the first day lasts until it has this share of them all. */
    private static final double MIN_SHARE_OF_FIRST_DAY = 0.03;

    /** A release is new while it spreads. Any other value that merely grows is a shift in the mix. */
    private static final double GROWTH_OF_RELEASE = 4;

    private static final double GROWTH_OF_OTHERS = 50;

    /** A rarer value can be missing for a day by chance. */
    private static final double MIN_MISSING_ROWS = 10;

    private final int endOfFirstDay;
    private final List<boolean[]> isNew = new ArrayList<>();

    Newcomers(SessionTable table) {
        double[] traffic = new double[table.hours];
        for (int row = 0; row < table.hour.length; row++) {
            traffic[table.hour[row]] += table.sessions[row];
        }
        endOfFirstDay = endOfFirstDay(traffic);
        table.columns.forEach(column -> isNew.add(newValues(table, column)));
    }

    /** No incident can start earlier, as there would be no whole day to compare it with. */
    int endOfFirstDay() {
        return endOfFirstDay;
    }

    static int endOfFirstDay(double[] traffic) {
        double missing = MIN_SHARE_OF_FIRST_DAY * Arrays.stream(traffic).sum();
        int first = 0;
        while (first < traffic.length && traffic[first] == 0) {
            first++;
        }
        int end = first;
        while (end < traffic.length && (missing > 0 || end < first + DAY)) {
            missing -= traffic[end++];
        }
        return end;
    }

    boolean contains(Term term) {
        return contains(term.column(), term.value());
    }

    boolean contains(int column, int value) {
        return isNew.get(column)[value];
    }

    static boolean isRelease(Dimension dimension) {
        return dimension.equals(Dimension.APP_VERSION) || dimension.equals(Dimension.BUILD);
    }

    /** Whether the app's makers hand its values out, where the others come with the devices. */
    static boolean isRolledOut(Dimension dimension) {
        return isRelease(dimension) || dimension.isAttribute() || dimension.equals(Dimension.PROCESS);
    }

    private boolean[] newValues(SessionTable table, SessionTable.Column column) {
        // Day 0 is the first. The others are counted back from the end, so that the newest is whole.
        int days = 2 + table.hours / DAY;
        double[][] sessions = new double[column.values().size()][days];
        double[] all = new double[days];
        int rowsOfFirstDay = 0;
        for (int row = 0; row < table.hour.length; row++) {
            int day = table.hour[row] < endOfFirstDay ? 0 : 1 + (table.hours - 1 - table.hour[row]) / DAY;
            sessions[column.ofRow()[row]][day] += table.sessions[row];
            all[day] += table.sessions[row];
            rowsOfFirstDay += day == 0 ? 1 : 0;
        }
        double growth = isRelease(column.dimension()) ? GROWTH_OF_RELEASE : GROWTH_OF_OTHERS;
        boolean[] found = new boolean[sessions.length];
        for (int value = 0; value < found.length; value++) {
            for (int day = 1; day < days; day++) {
                // A day with little traffic must not make a rare value look common.
                double share = sessions[value][day] / Math.max(all[day], all[0] / 2);
                found[value] |=
                        share * all[0] > growth * sessions[value][0] && share * rowsOfFirstDay >= MIN_MISSING_ROWS;
            }
        }
        return found;
    }
}
