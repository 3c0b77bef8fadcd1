package dev.headroom.gate;

import com.carrotsearch.hppc.LongArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Both releases' session peaks of one kind, as they are read. */
final class PeakSample {
    /** Those of one side in one stratum on one day. The two lists have an entry for each session. */
    record Cell(Stratum stratum, long day, LongArrayList installs, LongArrayList bytes) {
        /** {@code install} is any number that tells installs apart. */
        void add(long install, long peakBytes) {
            installs.add(install);
            bytes.add(peakBytes);
        }
    }

    private record Place(Stratum stratum, long day, Side side) {}

    private final Map<Place, Cell> cells = new LinkedHashMap<>();

    Cell cell(Stratum stratum, long day, Side side) {
        return cells.computeIfAbsent(
                new Place(stratum, day, side),
                added -> new Cell(stratum, day, new LongArrayList(), new LongArrayList()));
    }

    /** Those that have a peak. */
    List<Cell> cellsOf(Side side) {
        return cells.entrySet().stream()
                .filter(entry -> entry.getKey().side() == side)
                .map(Map.Entry::getValue)
                .filter(cell -> !cell.bytes().isEmpty())
                .toList();
    }
}
