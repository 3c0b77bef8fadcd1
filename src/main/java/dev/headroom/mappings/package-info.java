/** Stored R8 mappings. */
@NullMarked
package dev.headroom.mappings;

import org.jspecify.annotations.NullMarked;
