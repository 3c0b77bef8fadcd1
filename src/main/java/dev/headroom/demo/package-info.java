/** A simulated fleet. None of its data comes from a real device. */
@NullMarked
package dev.headroom.demo;

import org.jspecify.annotations.NullMarked;
