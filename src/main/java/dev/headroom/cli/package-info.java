/** The commands {@code analyze} and {@code gate}. Plain Java. */
@NullMarked
package dev.headroom.cli;

import org.jspecify.annotations.NullMarked;
