/**
 * The memory that sessions keep: after a visit to each screen, and with time. Both come from samples of raw readings.
 */
@NullMarked
package dev.headroom.screens;

import org.jspecify.annotations.NullMarked;
