package dev.headroom.ooms;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.RepeatedDeaths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Counts {@link DeadSessions} of one kind as {@link RepeatedDeaths#ofStoredSessions} counts their rows. */
final class FirstDeaths {
    private final Dimension side;
    private final Map<String, Side> sides = new HashMap<>();
    private final List<Day> days = new ArrayList<>();

    FirstDeaths(Dimension side) {
        this.side = side;
    }

    /** Ask once for each group. */
    Group group(GroupKey key) {
        return new Group(key, sides.computeIfAbsent(key.value(side), added -> new Side()));
    }

    /** Ask once, when all are added. */
    Map<GroupKey, RepeatedDeaths> byGroupAndDay() {
        sides.values().forEach(Side::creditFirsts);
        Map<GroupKey, RepeatedDeaths> figures = new HashMap<>();
        for (Day day : days) {
            long firsts = day.firsts + day.anonymous;
            figures.put(
                    day.key,
                    new RepeatedDeaths(firsts, day.deaths - firsts, day.installDays + day.anonymous, day.anonymous));
        }
        return figures;
    }

    final class Group {
        private final GroupKey key;
        private final Side side;
        private final LongObjectHashMap<Day> byNumber = new LongObjectHashMap<>();

        private Group(GroupKey key, Side side) {
            this.key = key;
            this.side = side;
        }

        void add(long install, long startedAt) {
            Day day = day(TimeUnit.MILLISECONDS.toDays(startedAt));
            day.deaths++;
            if (install == DeadSessions.ANONYMOUS) {
                day.anonymous++;
            } else {
                side.add(install, startedAt, day);
            }
        }

        private Day day(long number) {
            Day day = byNumber.get(number);
            if (day == null) {
                Instant start = Instant.ofEpochMilli(TimeUnit.DAYS.toMillis(number));
                day = new Day(new GroupKey(start, key.dimensions(), key.values()));
                byNumber.put(number, day);
                days.add(day);
            }
            return day;
        }
    }

    /** One group's deaths of one day. */
    private static final class Day {
        final GroupKey key;
        final String values;
        long deaths;
        long anonymous;
        long firsts;
        long installDays;

        Day(GroupKey key) {
            this.key = key;
            values = String.join("\t", key.values());
        }
    }

    /** The earliest death so far of each install on each day. The three lists have an entry for each. */
    private static final class Side {
        private final LongIntHashMap entryOfInstallDay = new LongIntHashMap();
        private final LongIntHashMap daysOfInstall = new LongIntHashMap();
        private final LongArrayList installs = new LongArrayList();
        private final LongArrayList hours = new LongArrayList();
        private final List<Day> groups = new ArrayList<>();

        void add(long install, long startedAt, Day group) {
            long hour = TimeUnit.MILLISECONDS.toHours(startedAt);
            long installDay = DeadSessions.installDay(install, startedAt);
            int entry = entryOfInstallDay.getOrDefault(installDay, -1);
            if (entry < 0) {
                entryOfInstallDay.put(installDay, groups.size());
                daysOfInstall.addTo(install, 1);
                installs.add(install);
                hours.add(hour);
                groups.add(group);
            } else if (hour < hours.get(entry)
                    || (hour == hours.get(entry) && group.values.compareTo(groups.get(entry).values) < 0)) {
                hours.set(entry, hour);
                groups.set(entry, group);
            }
        }

        void creditFirsts() {
            for (int entry = 0; entry < groups.size(); entry++) {
                groups.get(entry).firsts++;
                groups.get(entry).installDays += daysOfInstall.get(installs.get(entry));
            }
        }
    }
}
