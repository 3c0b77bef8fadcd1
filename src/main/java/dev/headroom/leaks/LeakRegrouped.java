package dev.headroom.leaks;

/** Some of a group's traces have got another signature, as from a mapping. Its listeners run in that transaction. */
public record LeakRegrouped(int appNumber, String from, String to) {}
