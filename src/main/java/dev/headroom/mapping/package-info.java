/** R8's and ProGuard's mappings, and the stacks and leak traces that they restore. Plain Java. */
@NullMarked
package dev.headroom.mapping;

import org.jspecify.annotations.NullMarked;
