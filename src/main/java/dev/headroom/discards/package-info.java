/** What ingest has rejected, ignored or dropped lately, and why. */
@NullMarked
package dev.headroom.discards;

import org.jspecify.annotations.NullMarked;
