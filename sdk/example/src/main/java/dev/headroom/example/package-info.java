/** A desktop app that reports to Headroom while it stays healthy, or leaks until it dies. */
@NullMarked
package dev.headroom.example;

import org.jspecify.annotations.NullMarked;
