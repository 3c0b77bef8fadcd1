package dev.headroom.heap;

import dev.headroom.heap.DumpAnalysis.TracedLeak;
import java.util.List;

/** A heap's leaks and their paths. Finding them needs no retained sizes, so it can run while those are computed. */
public interface FoundLeaks {
    /** The worst first. */
    List<TracedLeak> withSizes(RetainedSizes retained);

    /** What the search had to leave out or shorten. */
    List<String> notes();
}
