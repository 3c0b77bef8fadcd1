/** A log in any of logcat's formats, turned into its processes and their events. Plain Java. */
@NullMarked
package dev.headroom.logcat;

import org.jspecify.annotations.NullMarked;
