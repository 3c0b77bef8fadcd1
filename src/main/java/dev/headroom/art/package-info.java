/** What Android's runtime prints, turned into records: collections, OOM messages, stacks and names. Plain Java. */
@NullMarked
package dev.headroom.art;

import org.jspecify.annotations.NullMarked;
