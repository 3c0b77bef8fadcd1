/** What the readers of files share: gzip, lines of bounded length, a cursor, and sizes in words. Plain Java. */
@NullMarked
package dev.headroom.text;

import org.jspecify.annotations.NullMarked;
