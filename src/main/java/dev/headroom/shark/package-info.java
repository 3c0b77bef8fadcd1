/** Has LeakCanary's Shark find, trace and sign the leaks in an hprof. No other package uses Shark. Plain Java. */
@NullMarked
package dev.headroom.shark;

import org.jspecify.annotations.NullMarked;
