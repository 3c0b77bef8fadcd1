/** Stored OutOfMemoryErrors, and the stacks that they are grouped by. */
@NullMarked
package dev.headroom.ooms;

import org.jspecify.annotations.NullMarked;
