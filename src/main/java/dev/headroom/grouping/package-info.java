/** The queue that files stored leaks and stacks under their groups, apart from ingest. */
@NullMarked
package dev.headroom.grouping;

import org.jspecify.annotations.NullMarked;
