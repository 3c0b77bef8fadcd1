/** Apps, their keys and tokens, and the callers that those stand for. */
@NullMarked
package dev.headroom.apps;

import org.jspecify.annotations.NullMarked;
