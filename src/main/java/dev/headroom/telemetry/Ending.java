package dev.headroom.telemetry;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Why a session ended, and in which state, if Android said. */
public record Ending(ExitReason reason, @Nullable ProcessState state) {
    /**
     * A process ends once, but a client may post several exits for it. Taking the first in this order makes the choice
     * the same however they arrive, and never hides a kill.
     */
    public static final Comparator<Ending> GRAVEST_FIRST = Comparator.comparing(Ending::reason)
            .thenComparing(Ending::state, Comparator.nullsLast(Comparator.naturalOrder()));

    /**
     * Whether the system ended the process for memory, and that did harm. Reclaiming a process that the user does not
     * perceive is how Android normally makes room.
     */
    public boolean memoryKill() {
        return reason == ExitReason.MEMORY_LIMITER || (reason == ExitReason.LOW_MEMORY && perceived());
    }

    /** Whether it would be a {@link #memoryKill}, if the device could tell. */
    public boolean suspectedKill() {
        return reason == ExitReason.SUSPECTED_KILL && perceived();
    }

    private boolean perceived() {
        return state != null && state.perceived();
    }
}
