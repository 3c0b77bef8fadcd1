/** Reads a heap graph in a Perfetto trace as a heap, and finds its leaks from references alone. */
@NullMarked
package dev.headroom.perfetto;

import org.jspecify.annotations.NullMarked;
