/** Deleting a session, an install or an app, across all tables. */
@NullMarked
package dev.headroom.erasure;

import org.jspecify.annotations.NullMarked;
