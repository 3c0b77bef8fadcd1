/** Headroom's entry point. The packages below it go by feature; docs/architecture.md has their order. */
@NullMarked
package dev.headroom;

import org.jspecify.annotations.NullMarked;
