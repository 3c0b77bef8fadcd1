package dev.headroom.leaks;

import dev.headroom.recaps.RecapCell;
import dev.headroom.recaps.RecapInput;
import dev.headroom.recaps.RecapOutput;
import java.io.IOException;
import java.time.Instant;

/** How many analyses there are, and when the first was run. */
final class AnalysisCell implements RecapCell {
    private long count;
    private long firstMillis = Long.MAX_VALUE;

    void add(long analyses, long firstAt) {
        count += analyses;
        firstMillis = Math.min(firstMillis, firstAt);
    }

    long count() {
        return count;
    }

    Instant firstAt() {
        return Instant.ofEpochMilli(firstMillis);
    }

    @Override
    public void writeTo(RecapOutput out) throws IOException {
        out.number(count);
        out.number(firstMillis);
    }

    @Override
    public void addFrom(RecapInput in) throws IOException {
        add(in.number(), in.number());
    }
}
