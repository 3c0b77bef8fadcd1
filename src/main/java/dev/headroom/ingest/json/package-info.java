/** The door for JSON batches. */
@NullMarked
package dev.headroom.ingest.json;

import org.jspecify.annotations.NullMarked;
