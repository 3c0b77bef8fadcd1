/** Judgements on the reports: whether a release may roll out, and what to fix first. */
@NullMarked
package dev.headroom.advice;

import org.jspecify.annotations.NullMarked;
