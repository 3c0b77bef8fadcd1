package dev.headroom.gate;

import dev.headroom.query.Dimension;
import java.util.List;

/**
 * What to compare, and how strictly.
 *
 * @param by the dimension of which {@code baseline} and {@code candidate} are values
 */
record Question(Dimension by, String baseline, String candidate, int settleHours, Thresholds thresholds) {
    List<String> both() {
        return List.of(baseline, candidate);
    }

    String value(Side side) {
        return side == Side.BASELINE ? baseline : candidate;
    }

    Side side(String value) {
        return value.equals(candidate) ? Side.CANDIDATE : Side.BASELINE;
    }

    /** As in "version 8.4.0", "build 840" or "checkout B". */
    String inWords(Side side) {
        String kind = by.isAttribute() ? by.attributeKey() : by.equals(Dimension.BUILD) ? "build" : "version";
        return kind + " " + value(side);
    }
}
