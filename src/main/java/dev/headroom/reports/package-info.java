/** The answers, and their REST resources. */
@NullMarked
package dev.headroom.reports;

import org.jspecify.annotations.NullMarked;
