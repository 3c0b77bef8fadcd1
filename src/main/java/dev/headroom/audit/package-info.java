/** The log of who changed what. */
@NullMarked
package dev.headroom.audit;

import org.jspecify.annotations.NullMarked;
