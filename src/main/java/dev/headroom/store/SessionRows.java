package dev.headroom.store;

import java.util.UUID;

/** A bean of a later package whose rows belong to sessions, and go when those expire or are erased. */
public interface SessionRows {
    /** The caller's transaction holds the locks of these sessions, which are all of one app. */
    void delete(int app, UUID[] sessionKeys);
}
