package dev.headroom.rollup;

import dev.headroom.query.GroupKey;
import org.jspecify.annotations.Nullable;

/** Works out a group's figures from its merged summary. */
public interface Figures<T> {
    /** Null leaves the group out. */
    @Nullable
    T of(GroupKey key, Summary summary);
}
