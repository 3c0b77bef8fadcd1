package dev.headroom.ingest.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.headroom.apps.App;
import dev.headroom.telemetry.Session;
import org.jspecify.annotations.Nullable;

/**
 * What the answer to a batch tells the SDK.
 *
 * @param sampleRate a ceiling on the app's own rate
 * @param wantsHeapGraphs whether this install should capture its heap, and send what it has captured
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SdkInstructions(boolean enabled, @Nullable Double sampleRate, boolean wantsHeapGraphs) {
    /** Is asked for every batch, so it answers from memory. */
    public interface Source {
        SdkInstructions instructionsFor(App app, Session session);
    }
}
