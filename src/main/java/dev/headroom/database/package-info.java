/** PostgreSQL itself: the embedded server, partitions, retention and locks. */
@NullMarked
package dev.headroom.database;

import org.jspecify.annotations.NullMarked;
