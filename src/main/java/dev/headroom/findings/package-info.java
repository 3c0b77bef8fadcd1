/** What an engineer should look at first, in words, with a link to the data. */
@NullMarked
package dev.headroom.findings;

import org.jspecify.annotations.NullMarked;
