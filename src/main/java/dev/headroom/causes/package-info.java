/**
 * Groups the deaths that left a heap graph by what filled their heaps, and keeps what people decide about each cause.
 */
@NullMarked
package dev.headroom.causes;

import org.jspecify.annotations.NullMarked;
