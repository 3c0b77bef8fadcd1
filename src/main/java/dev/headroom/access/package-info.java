/** Who may call what, and how people sign in. */
@NullMarked
package dev.headroom.access;

import org.jspecify.annotations.NullMarked;
