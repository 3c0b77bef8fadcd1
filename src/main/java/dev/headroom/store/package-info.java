/** Raw batches and sessions: written once, read back. */
@NullMarked
package dev.headroom.store;

import org.jspecify.annotations.NullMarked;
