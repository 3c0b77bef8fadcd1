package dev.headroom.gate;

/** Sessions whose use of memory is alike, whatever their release. */
record Stratum(String deviceClass, String process, String origin, String foreground) {}
