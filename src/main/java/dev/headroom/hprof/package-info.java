/** A heap dump, turned into findings. Plain Java. An object is known here by its number: its rank among the dump's ids. */
@NullMarked
package dev.headroom.hprof;

import org.jspecify.annotations.NullMarked;
