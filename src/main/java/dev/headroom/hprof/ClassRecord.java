package dev.headroom.hprof;

import java.util.List;

/**
 * A class as the file states it.
 *
 * @param size the bytes of the record, which is what Shark takes for the size of a class
 */
public record ClassRecord(
        long id, long superId, int instanceSize, int size, List<Member> statics, List<Member> fields) {
    /** A field. Only a static one has its value here. */
    public record Member(long nameId, int type, int valuePosition) {}

    /** Stands in for a class that objects name but the dump lacks. */
    static ClassRecord missing(long id) {
        return new ClassRecord(id, 0, 0, 0, List.of(), List.of());
    }
}
