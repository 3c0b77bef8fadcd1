/** What the readers of text share: files read in bounded lines, a cursor, and the error for bad text. Plain Java. */
@NullMarked
package dev.headroom.text;

import org.jspecify.annotations.NullMarked;
