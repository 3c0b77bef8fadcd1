package dev.headroom.screens;

import com.carrotsearch.hppc.LongArrayList;
import dev.headroom.database.Part;
import dev.headroom.screens.Screen.Keeps;
import dev.headroom.telemetry.DeviceClass;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the figures of each screen from one group's samples, and decides which screens keep memory. */
final class ScreenRanking {
    static final Comparator<Screen> WORST_FIRST = Comparator.comparing(
                    (Screen screen) -> !screen.keeps().onEveryVisit())
            .thenComparing(screen -> screen.keeps() == Keeps.TOO_FEW)
            .thenComparing(Comparator.comparingLong(Screen::keptBytes).reversed())
            .thenComparing(Comparator.comparingLong(Screen::visits).reversed())
            .thenComparing(Screen::screen);

    private static final int MAX_LISTED = 200;

    /** The regression's time grows with the cube of this. */
    private static final int MAX_JUDGED = 80;

    private static final int MIN_SESSIONS = 10;

    /** Of naming any screen of an app in which none keeps anything. */
    private static final double CHANCE = 0.01;

    private static final long LEAST_BYTES = DeviceClass.MIB / 2;

    // A visit that falls between two readings is not seen, and what it kept is charged to the screens around it. The
    // more visits have only one reading, the more have none. Where all have, a screen could be charged with this much
    // of what another keeps on every visit, or on its first. Both were set on simulated sessions.
    private static final double SPILL_OF_EVERY_VISIT = 0.7;
    private static final double SPILL_OF_FIRST_VISIT = 0.1;

    /** A cache keeps at least this many times as much on the first visit as on a later one. */
    private static final double CACHE_RATIO = 3;

    /** A sampled death: the screen that it was on, and the session's visits. */
    record Death(@Nullable String screen, List<Visit> visits) {}

    /** What the samples hold of one screen. */
    private static final class Seen {
        final LongArrayList peaks = new LongArrayList();
        int sessions;
        int deathsOn;
        int deathsAfter;
    }

    private final Map<String, Seen> seen = new HashMap<>();
    private final List<String> listed;
    private final List<String> judged;
    private final double shareSeenOnce;
    private final KeptMemory heap;
    private final KeptMemory anon;

    ScreenRanking(List<List<Visit>> sessions, List<Death> deaths) {
        sessions.forEach(this::count);
        deaths.forEach(this::count);
        listed = seen.keySet().stream()
                .sorted(Comparator.comparingInt((String name) -> -seen(name).sessions - seen(name).deathsOn)
                        .thenComparing(Comparator.naturalOrder()))
                .limit(MAX_LISTED)
                .toList();
        judged = listed.subList(0, Math.min(MAX_JUDGED, listed.size()));
        shareSeenOnce = sessions.stream()
                .flatMap(List::stream)
                .mapToInt(visit -> visit.seenOnce() ? 1 : 0)
                .average()
                .orElse(0);
        Part<KeptMemory> ofAnon = Part.start(() -> new KeptMemory(judged, sessions, Visit::anonLevel));
        heap = new KeptMemory(judged, sessions, Visit::heapLevel);
        anon = ofAnon.result();
    }

    List<Screen> screens(ScreenSample sample) {
        Set<String> keepHeap = keepers(heap);
        Set<String> keepAnon = keepers(anon);
        return listed.stream()
                .map(name -> figures(
                        name,
                        keepHeap.contains(name)
                                ? Keeps.HEAP
                                : keepAnon.contains(name) ? Keeps.NATIVE : withoutLeak(name),
                        sample))
                .toList();
    }

    private void count(List<Visit> visits) {
        for (Visit visit : visits) {
            if (visit.screen() != null) {
                seen(visit.screen()).peaks.add(visit.peakBytes());
            }
        }
        names(visits).forEach(name -> seen(name).sessions++);
    }

    private void count(Death death) {
        if (death.screen() != null) {
            seen(death.screen()).deathsOn++;
        }
        Set<String> earlier = names(death.visits());
        earlier.remove(death.screen());
        earlier.forEach(name -> seen(name).deathsAfter++);
    }

    private Set<String> keepers(KeptMemory memory) {
        return judged.stream()
                .filter(name -> isSurelyOver(memory.perVisit(name), LEAST_BYTES + spillOnto(name, memory)))
                .collect(Collectors.toSet());
    }

    /** The most that a screen may have been charged for unseen visits to another. */
    private double spillOnto(String name, KeptMemory memory) {
        double most = 0;
        for (String other : judged) {
            if (!other.equals(name)) {
                most = Math.max(most, SPILL_OF_EVERY_VISIT * sureBytes(memory.perVisit(other)));
                most = Math.max(most, SPILL_OF_FIRST_VISIT * sureBytes(memory.byFirstVisit(other)));
            }
        }
        return most * shareSeenOnce;
    }

    /** A rare screen's estimate can be anything, and must not hide a real leak. */
    private static double sureBytes(@Nullable Estimate kept) {
        return kept == null || kept.sessions() < MIN_SESSIONS ? 0 : kept.bytes() - 2 * kept.error();
    }

    private Keeps withoutLeak(String name) {
        Estimate later = heap.perVisit(name);
        Estimate first = heap.byFirstVisit(name);
        if (later == null || later.sessions() < MIN_SESSIONS) {
            return Keeps.TOO_FEW;
        }
        return isSurelyOver(first, Math.max(LEAST_BYTES, CACHE_RATIO * (later.bytes() + 2 * later.error())))
                ? Keeps.FIRST_VISIT
                : Keeps.NONE_FOUND;
    }

    /** Each screen is tried on two kinds of memory, and the chance is shared among all those tries. */
    private boolean isSurelyOver(@Nullable Estimate kept, double bytes) {
        return kept != null && kept.sessions() >= MIN_SESSIONS && kept.isOver(bytes, CHANCE / (2 * judged.size()));
    }

    private Screen figures(String name, Keeps keeps, ScreenSample sample) {
        Seen own = seen(name);
        long[] peaks = own.peaks.toArray();
        Arrays.sort(peaks);
        Estimate kept = heap.perVisit(name);
        Estimate keptAnon = anon.perVisit(name);
        Estimate first = heap.byFirstVisit(name);
        return new Screen(
                name,
                keeps,
                sample.inAllSessions(peaks.length),
                sample.inAllSessions(own.sessions),
                kept == null ? 0 : kept.rounded(),
                kept == null ? null : kept.low(),
                kept == null ? null : kept.high(),
                keptAnon == null ? null : keptAnon.rounded(),
                keptAnon == null ? null : keptAnon.low(),
                keptAnon == null ? null : keptAnon.high(),
                first == null ? null : first.rounded(),
                percentile(peaks, 50),
                percentile(peaks, 90),
                sample.inAllDeaths(own.deathsOn),
                sample.inAllDeaths(own.deathsAfter));
    }

    private Seen seen(String name) {
        return seen.computeIfAbsent(name, added -> new Seen());
    }

    private static Set<String> names(List<Visit> visits) {
        return visits.stream()
                .map(Visit::screen)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** By nearest rank. */
    private static @Nullable Long percentile(long[] sorted, int percent) {
        return sorted.length == 0 ? null : sorted[(sorted.length * percent + 99) / 100 - 1];
    }
}
