package dev.headroom.hprof;

import dev.headroom.heap.Heap.Area;
import dev.headroom.hprof.HprofRecords.SpaceStart;
import java.util.Arrays;
import java.util.List;

/** Which of ART's spaces an object is in. No object says so: the dump notes each turn to another space. */
final class HprofAreas {
    /** The positions of those notes in the file. */
    private final int[] starts;

    private final List<Area> areas;

    HprofAreas(HprofRecords records) {
        starts = records.spaces.stream().mapToInt(SpaceStart::position).toArray();
        areas = records.spaces.stream()
                .map(space -> named(records.name(space.nameId())))
                .toList();
    }

    Area at(int position) {
        // No object starts where an area does, so the search always answers with the place to insert it.
        int before = -Arrays.binarySearch(starts, position) - 2;
        return before < 0 ? Area.APP : areas.get(before);
    }

    private static Area named(String space) {
        return switch (space) {
            case "image" -> Area.IMAGE;
            case "zygote" -> Area.ZYGOTE;
            default -> Area.APP;
        };
    }
}
