/** The vocabulary, as plain records. Times are epoch milliseconds, and a missing value is null, never zero. */
@NullMarked
package dev.headroom.telemetry;

import org.jspecify.annotations.NullMarked;
