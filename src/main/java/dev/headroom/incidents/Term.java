package dev.headroom.incidents;

/** One value of one dimension, by their numbers in a {@link SessionTable}. */
record Term(int column, int value) {}
