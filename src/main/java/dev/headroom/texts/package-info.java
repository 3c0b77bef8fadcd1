/** Stacks and traces, stored once each, and the daily budget for such text. */
@NullMarked
package dev.headroom.texts;

import org.jspecify.annotations.NullMarked;
