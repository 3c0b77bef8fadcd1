package dev.headroom.heap;

/** What {@code android.os.Build} says. It decides which library leaks apply. */
public record AndroidBuild(int apiLevel, String manufacturer, String id) {
    /** Shark's stripper turns every character into a question mark, and every pixel into zero. */
    public boolean stripped() {
        return manufacturer.startsWith("?");
    }
}
