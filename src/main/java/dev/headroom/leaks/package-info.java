/** Stored leak reports, their signatures and their groups. */
@NullMarked
package dev.headroom.leaks;

import org.jspecify.annotations.NullMarked;
