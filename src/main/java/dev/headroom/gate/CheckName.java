package dev.headroom.gate;

import com.fasterxml.jackson.annotation.JsonValue;

/** What the gate compares. */
enum CheckName {
    OOM("oom", "OOM rate"),
    KILLS("kills", "rate of memory kills"),
    HEAP_PEAK("heapPeak", "heap peak"),
    ANON_PEAK("anonPeak", "anonymous memory peak");

    /** As it reads after "its". */
    final String inWords;

    private final String label;

    CheckName(String label, String inWords) {
        this.label = label;
        this.inWords = inWords;
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
