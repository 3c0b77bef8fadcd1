package dev.headroom.ooms;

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
import org.jspecify.annotations.Nullable;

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
                day = new Day(number, new GroupKey(start, key.dimensions(), key.values()));
                byNumber.put(number, day);
                days.add(day);
            }
            return day;
        }
    }

    /** One group's deaths of one day. */
    private static final class Day {
        final long number;
        final GroupKey key;
        final String values;
        long deaths;
        long anonymous;
        long firsts;
        long installDays;

        Day(long number, GroupKey key) {
            this.number = number;
            this.key = key;
            values = String.join("\t", key.values());
        }
    }

    /** The earliest death so far of each install on each day. */
    private static final class Side {
        /** Most installs die on one day only. So a table finds the install, and its further days hang on a chain. */
        private final LongObjectHashMap<First> chainOfInstall = new LongObjectHashMap<>();

        private final List<First> firsts = new ArrayList<>();

        void add(long install, long startedAt, Day group) {
            long hour = TimeUnit.MILLISECONDS.toHours(startedAt);
            First head = chainOfInstall.get(install);
            First known = head;
            while (known != null && known.group.number != group.number) {
                known = known.next;
            }
            if (known == null) {
                var added = new First(head, hour, group);
                firsts.add(added);
                if (head == null) {
                    chainOfInstall.put(install, added);
                }
            } else if (hour < known.hour || (hour == known.hour && group.values.compareTo(known.group.values) < 0)) {
                known.hour = hour;
                known.group = group;
            }
        }

        void creditFirsts() {
            for (First first : firsts) {
                first.group.firsts++;
                first.group.installDays += first.head.daysInChain;
            }
        }
    }

    private static final class First {
        final First head;

        @Nullable
        First next;

        /** Only the head counts them. */
        int daysInChain;

        long hour;
        Day group;

        /** Joins the chain of a head, or starts one. */
        First(@Nullable First head, long hour, Day group) {
            this.head = head == null ? this : head;
            this.hour = hour;
            this.group = group;
            this.head.daysInChain++;
            if (head != null) {
                next = head.next;
                head.next = this;
            }
        }
    }
}
