/** What every report is asked: a window, filters and a grouping. */
@NullMarked
package dev.headroom.query;

import org.jspecify.annotations.NullMarked;
