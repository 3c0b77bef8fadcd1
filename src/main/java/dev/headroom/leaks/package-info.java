/** Leak groups, their signatures and status. */
@NullMarked
package dev.headroom.leaks;

import org.jspecify.annotations.NullMarked;
