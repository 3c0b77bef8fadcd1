package dev.headroom.leaks;

import dev.headroom.art.AppCode;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The caps of {@link LeakCaps}, and whose code is whose.
 *
 * @param maxGroups of one app
 * @param maxVersions of one group
 * @param ownPackages those that are the apps' own, though neither their ids nor their screens say so
 */
@ConfigurationProperties("headroom.leaks")
record LeakSettings(
        @DefaultValue("5000") int maxGroups,
        @DefaultValue("500") int maxVersions,
        @DefaultValue List<String> ownPackages) {
    LeakSettings {
        // A name that is no package's stops the start, and not the grouping of every leak.
        AppCode.UNKNOWN.withPackages(ownPackages);
        if (maxGroups < 1 || maxVersions < 1) {
            throw new IllegalArgumentException("headroom.leaks.max-groups and max-versions must be at least 1");
        }
    }
}
