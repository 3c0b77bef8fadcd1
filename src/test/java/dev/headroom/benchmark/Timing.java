package dev.headroom.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Times a call, one at a time. */
record Timing(double p50, double p95) {
    static final int RUNS = 100;
    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** In milliseconds, over 100 calls after as many to warm up. Either phase ends after three seconds, given three calls. */
    static Timing of(Runnable call) {
        sample(call);
        double[] millis = sample(call);
        return new Timing(millis[millis.length / 2], millis[(millis.length * 95 + 99) / 100 - 1]);
    }

    private static double[] sample(Runnable call) {
        List<Double> millis = new ArrayList<>();
        long began = System.nanoTime();
        while (millis.size() < RUNS && (millis.size() < 3 || System.nanoTime() - began < LONGEST_NANOS)) {
            long start = System.nanoTime();
            call.run();
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return millis.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    }
}
