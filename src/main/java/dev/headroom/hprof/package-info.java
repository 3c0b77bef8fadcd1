/** The hprof format, read in place as a heap. Plain Java. */
@NullMarked
package dev.headroom.hprof;

import org.jspecify.annotations.NullMarked;
