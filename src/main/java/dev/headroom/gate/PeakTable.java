package dev.headroom.gate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Both releases' session peaks of one kind, in groups of sessions that are alike. */
final class PeakTable implements Evidence {
    /**
     * An install's sessions of one day together weigh no more than this many. A crash loop would else set the
     * percentile alone: its sessions all end at the limit, or all end before the heap has grown.
     */
    private static final double MOST_SESSIONS_A_DAY = 3;

    /** One session's peak. */
    record Peak(Stratum stratum, long day, Side side, long install, long bytes) {}

    private record InstallDay(Side side, long install, long day) {}

    private record StratumDay(Stratum stratum, long day) {}

    private final Map<String, List<PeakRatio.Alike>> classes = new HashMap<>();

    /** A check's verdict, its words and its figures all ask for the same ratios, which remember their work. */
    private final Map<Set<String>, PeakRatio> ratios = new HashMap<>();

    PeakTable(List<Peak> peaks, boolean byDay) {
        Map<InstallDay, Integer> sessions = new HashMap<>();
        peaks.forEach(peak -> sessions.merge(installDay(peak), 1, Integer::sum));
        Map<StratumDay, PeakRatio.Alike> groups = new HashMap<>();
        for (Peak peak : peaks) {
            double weight = Math.min(1, MOST_SESSIONS_A_DAY / sessions.getOrDefault(installDay(peak), 1));
            groups.computeIfAbsent(
                            new StratumDay(peak.stratum(), byDay ? peak.day() : 0),
                            added -> new PeakRatio.Alike(new ArrayList<>(), new ArrayList<>()))
                    .of(peak.side())
                    .add(new PeakRatio.Weighted(peak.bytes(), weight, peak.install()));
        }
        groups.forEach((key, group) -> {
            if (!group.baseline().isEmpty() && !group.candidate().isEmpty()) {
                group.baseline().sort(highestFirst());
                group.candidate().sort(highestFirst());
                classes.computeIfAbsent(key.stratum().deviceClass(), added -> new ArrayList<>())
                        .add(group);
            }
        });
    }

    @Override
    public Set<String> deviceClasses() {
        return classes.keySet();
    }

    @Override
    public Ratio ratio(Collection<String> deviceClasses, Thresholds thresholds) {
        return ratios.computeIfAbsent(Set.copyOf(deviceClasses), added -> new PeakRatio(groups(deviceClasses)));
    }

    @Override
    public Reading reading(Collection<String> deviceClasses, Side side) {
        List<PeakRatio.Weighted> peaks = groups(deviceClasses).stream()
                .flatMap(group -> group.of(side).stream())
                .sorted(highestFirst())
                .toList();
        double room = PeakRatio.TOP_SHARE
                * peaks.stream().mapToDouble(PeakRatio.Weighted::weight).sum();
        for (PeakRatio.Weighted peak : peaks) {
            room -= peak.weight();
            if (room < 0) {
                return new Reading(peaks.size(), null, null, peak.bytes());
            }
        }
        return new Reading(0, null, null, null);
    }

    private List<PeakRatio.Alike> groups(Collection<String> deviceClasses) {
        return deviceClasses.stream()
                .flatMap(name -> classes.getOrDefault(name, List.of()).stream())
                .toList();
    }

    private static InstallDay installDay(Peak peak) {
        return new InstallDay(peak.side(), peak.install(), peak.day());
    }

    private static Comparator<PeakRatio.Weighted> highestFirst() {
        return Comparator.comparingLong(PeakRatio.Weighted::bytes).reversed();
    }
}
