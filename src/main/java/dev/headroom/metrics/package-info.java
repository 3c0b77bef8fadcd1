/** The reports' answers, for Prometheus. */
@NullMarked
package dev.headroom.metrics;

import org.jspecify.annotations.NullMarked;
