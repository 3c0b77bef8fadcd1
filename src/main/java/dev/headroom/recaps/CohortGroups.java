package dev.headroom.recaps;

import org.jspecify.annotations.Nullable;

/** How a report groups the cohorts. */
@FunctionalInterface
public interface CohortGroups<G> {
    /** Null for a cohort that the report leaves out. */
    @Nullable
    G of(RecapCohort cohort);
}
