/** What the answer to a batch tells the SDK: an admin's settings, and whether heap graphs are still wanted. */
@NullMarked
package dev.headroom.steering;

import org.jspecify.annotations.NullMarked;
