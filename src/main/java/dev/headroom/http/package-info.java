/** What every door shares: problem details, bounded bodies and the web server's set-up. */
@NullMarked
package dev.headroom.http;

import org.jspecify.annotations.NullMarked;
