/** The door for uploaded logcat files. */
@NullMarked
package dev.headroom.ingest.logcat;

import org.jspecify.annotations.NullMarked;
