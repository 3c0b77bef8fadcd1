/** The one funnel, which owns the transaction, and the thin doors that lead to it. */
@NullMarked
package dev.headroom.ingest;

import org.jspecify.annotations.NullMarked;
