/** What people decide about a problem, and whether their fix worked. */
@NullMarked
package dev.headroom.triage;

import org.jspecify.annotations.NullMarked;
