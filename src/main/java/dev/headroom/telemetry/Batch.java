package dev.headroom.telemetry;

/** What is stored once or not at all. Its id is unique within its session. */
public record Batch(String id, Session session, Events events) {}
