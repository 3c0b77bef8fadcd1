/** Leak groups, their signatures and status, and stored R8 mappings. */
@NullMarked
package dev.headroom.leaks;

import org.jspecify.annotations.NullMarked;
