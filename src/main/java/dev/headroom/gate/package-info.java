/** The release gate: whether a candidate uses memory worse than its baseline. */
@NullMarked
package dev.headroom.gate;

import org.jspecify.annotations.NullMarked;
