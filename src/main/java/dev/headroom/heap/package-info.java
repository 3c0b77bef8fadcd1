/**
 * A heap's graph and what is found in it: retained sizes, retainers, paths and censuses. It knows no format. Plain
 * Java.
 */
@NullMarked
package dev.headroom.heap;

import org.jspecify.annotations.NullMarked;
