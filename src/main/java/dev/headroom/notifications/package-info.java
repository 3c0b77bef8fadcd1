/** Webhooks: finding an app's events, telling each once, and delivering the messages. */
@NullMarked
package dev.headroom.notifications;

import org.jspecify.annotations.NullMarked;
