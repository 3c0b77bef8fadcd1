/**
 * When deaths rose above what an app's own history and traffic predict, and where. {@link
 * dev.headroom.incidents.IncidentSearch} tells how the parts work together.
 */
@NullMarked
package dev.headroom.incidents;

import org.jspecify.annotations.NullMarked;
