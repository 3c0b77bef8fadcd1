/** Mergeable summaries by hour and day, and the one query model: window, filters and grouping. */
@NullMarked
package dev.headroom.rollup;

import org.jspecify.annotations.NullMarked;
