/** LeakCanary's printed leak traces, turned into records. Plain Java. */
@NullMarked
package dev.headroom.leakcanary;

import org.jspecify.annotations.NullMarked;
