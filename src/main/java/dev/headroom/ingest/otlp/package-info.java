/** The door for OpenTelemetry's log records. */
@NullMarked
package dev.headroom.ingest.otlp;

import org.jspecify.annotations.NullMarked;
