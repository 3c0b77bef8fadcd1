/** Apps, keys and tokens: who may call what. */
@NullMarked
package dev.headroom.apps;

import org.jspecify.annotations.NullMarked;
