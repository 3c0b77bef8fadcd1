package dev.headroom.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Times a call, one at a time. */
record Timing(double p50, double p95) {
    static final int RUNS = 100;

    static Timing of(Runnable call) {
        return of(call, Duration.ofSeconds(3));
    }

    /**
     * In milliseconds, over 100 calls after as many to warm up. Either phase ends after {@code longest}, given one call
     * to warm up and three to time.
     */
    static Timing of(Runnable call, Duration longest) {
        sample(call, 1, longest);
        double[] millis = sample(call, 3, longest);
        return new Timing(millis[millis.length / 2], millis[(millis.length * 95 + 99) / 100 - 1]);
    }

    private static double[] sample(Runnable call, int leastCalls, Duration longest) {
        List<Double> millis = new ArrayList<>();
        long began = System.nanoTime();
        while (millis.size() < RUNS && (millis.size() < leastCalls || System.nanoTime() - began < longest.toNanos())) {
            long start = System.nanoTime();
            call.run();
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return millis.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    }
}
