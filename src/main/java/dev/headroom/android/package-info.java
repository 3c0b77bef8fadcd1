/** Text that Android and LeakCanary print, turned into records, and R8's names restored. Plain Java. */
@NullMarked
package dev.headroom.android;

import org.jspecify.annotations.NullMarked;
