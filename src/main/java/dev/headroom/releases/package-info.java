/** The versions of an app, and their order. */
@NullMarked
package dev.headroom.releases;

import org.jspecify.annotations.NullMarked;
