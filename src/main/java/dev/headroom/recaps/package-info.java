/**
 * Recaps: what the reports on OOMs and leaks need of an hour's or a day's rows, worked out ahead.
 *
 * <p>Unlike a rollup, a recap is never added to. Whoever changes rows leaves a mark in the same transaction, and the
 * marked hours are recapped anew from their rows. Until then a report reads the rows of those hours itself. So no
 * answer is out of date, and retries, regrouping and deletion need no arithmetic of their own.
 */
@NullMarked
package dev.headroom.recaps;

import org.jspecify.annotations.NullMarked;
