package dev.headroom.gate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Both releases' session peaks of one kind, in groups of sessions that are alike. */
final class PeakTable implements Evidence {
    /** One session's peak. {@code install} is any number that tells installs apart. */
    record Peak(Stratum stratum, long day, Side side, long install, long bytes) {}

    private record StratumDay(Stratum stratum, long day) {}

    private final SidePeaks baseline;
    private final SidePeaks candidate;

    /** The numbers of the groups in which both sides have peaks. */
    private final Map<String, List<Integer>> groupsOfClass = new HashMap<>();

    /** A check's verdict, its words and its figures all ask for the same ratios, which remember their work. */
    private final Map<Set<String>, PeakRatio> ratios = new HashMap<>();

    PeakTable(List<Peak> peaks, boolean byDay) {
        Map<StratumDay, Integer> numbers = new LinkedHashMap<>();
        baseline = side(Side.BASELINE, peaks, byDay, numbers);
        // A group that only the candidate has gets a later number than any of the baseline's.
        List<StratumDay> ofBaseline = List.copyOf(numbers.keySet());
        candidate = side(Side.CANDIDATE, peaks, byDay, numbers);
        for (int group = 0; group < ofBaseline.size(); group++) {
            if (candidate.start(group) < candidate.end(group)) {
                groupsOfClass
                        .computeIfAbsent(ofBaseline.get(group).stratum().deviceClass(), added -> new ArrayList<>())
                        .add(group);
            }
        }
    }

    @Override
    public Set<String> deviceClasses() {
        return groupsOfClass.keySet();
    }

    @Override
    public Ratio ratio(Collection<String> deviceClasses, Thresholds thresholds) {
        return ratios.computeIfAbsent(
                Set.copyOf(deviceClasses), added -> new PeakRatio(baseline, candidate, groups(deviceClasses)));
    }

    @Override
    public Reading reading(Collection<String> deviceClasses, Side side) {
        return (side == Side.BASELINE ? baseline : candidate).reading(groups(deviceClasses));
    }

    private int[] groups(Collection<String> deviceClasses) {
        return deviceClasses.stream()
                .flatMap(name -> groupsOfClass.getOrDefault(name, List.of()).stream())
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Gives the groups that are new their numbers. */
    private static SidePeaks side(Side side, List<Peak> all, boolean byDay, Map<StratumDay, Integer> numbers) {
        List<Peak> peaks = all.stream().filter(peak -> peak.side() == side).toList();
        int[] groups = peaks.stream()
                .mapToInt(peak -> numbers.computeIfAbsent(
                        new StratumDay(peak.stratum(), byDay ? peak.day() : 0), added -> numbers.size()))
                .toArray();
        return new SidePeaks(peaks, groups, numbers.size());
    }
}
