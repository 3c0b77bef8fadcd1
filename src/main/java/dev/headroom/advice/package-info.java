/** Says which reference of a leak the app can cut, and how. Plain Java. */
@NullMarked
package dev.headroom.advice;

import org.jspecify.annotations.NullMarked;
