package dev.headroom.gate;

/** One of the two releases that are compared. */
enum Side {
    BASELINE,
    CANDIDATE
}
