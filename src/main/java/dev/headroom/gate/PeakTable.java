package dev.headroom.gate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Both releases' session peaks of one kind, in groups of sessions that are alike. */
final class PeakTable implements Evidence {
    private record StratumDay(Stratum stratum, long day) {}

    private final SidePeaks baseline;
    private final SidePeaks candidate;

    /** The numbers of the groups in which both sides have peaks. */
    private final Map<String, List<Integer>> groupsOfClass = new HashMap<>();

    /** A check's verdict, its words and its figures all ask for the same ratios, which remember their work. */
    private final Map<Set<String>, PeakRatio> ratios = new HashMap<>();

    PeakTable(PeakSample peaks, boolean byDay) {
        Map<StratumDay, Integer> numbers = new LinkedHashMap<>();
        baseline = side(peaks.cellsOf(Side.BASELINE), byDay, numbers);
        // A group that only the candidate has gets a later number than any of the baseline's.
        List<StratumDay> ofBaseline = List.copyOf(numbers.keySet());
        candidate = side(peaks.cellsOf(Side.CANDIDATE), byDay, numbers);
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
    private static SidePeaks side(List<PeakSample.Cell> cells, boolean byDay, Map<StratumDay, Integer> numbers) {
        Map<Integer, List<PeakSample.Cell>> byGroup = cells.stream()
                .collect(Collectors.groupingBy(cell -> numbers.computeIfAbsent(
                        new StratumDay(cell.stratum(), byDay ? cell.day() : 0), added -> numbers.size())));
        return new SidePeaks(IntStream.range(0, numbers.size())
                .mapToObj(group -> byGroup.getOrDefault(group, List.of()))
                .toList());
    }
}
