/** Uploaded heap dumps: their queue in PostgreSQL, their analysis in a child process, and their results. */
@NullMarked
package dev.headroom.dumps;

import org.jspecify.annotations.NullMarked;
