/** Mergeable summaries by hour and day. */
@NullMarked
package dev.headroom.rollup;

import org.jspecify.annotations.NullMarked;
