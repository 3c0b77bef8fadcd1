/** The analyze command: it runs a reader and the analyses, and prints the result. Plain Java. */
@NullMarked
package dev.headroom.cli;

import org.jspecify.annotations.NullMarked;
