package dev.headroom.leaks;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The caps of {@link LeakCaps}.
 *
 * @param maxGroups of one app
 * @param maxVersions of one group
 */
@ConfigurationProperties("headroom.leaks")
record LeakSettings(
        @DefaultValue("5000") int maxGroups,
        @DefaultValue("500") int maxVersions) {
    LeakSettings {
        if (maxGroups < 1 || maxVersions < 1) {
            throw new IllegalArgumentException("headroom.leaks.max-groups and max-versions must be at least 1");
        }
    }
}
