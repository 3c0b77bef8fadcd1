package dev.headroom.incidents;

import org.jspecify.annotations.Nullable;

/**
 * An incident, in a {@link SessionTable}'s terms.
 *
 * @param slice all the sessions that fit its description, within its stretch
 * @param toll of those sessions
 * @param ownExcess the excess deaths that no incident found before it holds, which ranks it
 * @param rollout the term that it came with, if any
 */
record ConfirmedRise(
        Slice slice,
        Stretch stretch,
        boolean ongoing,
        Toll toll,
        double ownExcess,
        @Nullable Term rollout) {

    ConfirmedRise absorbing(ConfirmedRise part) {
        return new ConfirmedRise(slice, stretch, ongoing, toll, ownExcess + part.ownExcess, rollout);
    }
}
