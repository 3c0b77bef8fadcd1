package dev.headroom.findings;

import dev.headroom.telemetry.OomKind;

/** What lies behind a kind of OOM, and what helps. */
record OomAdvice(String cause, String remedy) {
    static OomAdvice of(OomKind kind) {
        return switch (kind) {
            case HEAP_EXHAUSTED, UNKNOWN ->
                new OomAdvice(
                        "a full heap",
                        "The line that failed is a bystander. Look for what holds the memory: fix the leaks, bound the caches, and read a heap dump's largest retainers.");
            case LARGE_ALLOCATION ->
                new OomAdvice(
                        "one huge allocation",
                        "The stack trace names the culprit. Stream the data in place of reading it whole, check sizes before allocating, and decode images at display size.");
            case FRAGMENTATION ->
                new OomAdvice(
                        "a fragmented heap",
                        "There was room, but not in one piece. Allocate large buffers once and reuse them, or split them into chunks.");
            case THREAD ->
                new OomAdvice(
                        "starting a thread",
                        "The process ran out of threads or address space, not heap. Share bounded pools and one HTTP client, and shut down the executors that you create.");
            case FILE_DESCRIPTOR ->
                new OomAdvice(
                        "running out of file descriptors",
                        "Close streams, cursors and sockets, and quit each HandlerThread. StrictMode's detectLeakedClosableObjects finds those left open.");
            case BITMAP ->
                new OomAdvice(
                        "bitmaps", "Decode images at display size with inSampleSize, and recycle those off screen.");
            case DIRECT_BUFFER ->
                new OomAdvice(
                        "direct buffers",
                        "Pool direct buffers: their memory returns only when a collection finds them unused.");
            case METASPACE ->
                new OomAdvice(
                        "class metadata",
                        "Look for class loaders that are never released, and for classes generated without bound.");
            case NATIVE ->
                new OomAdvice(
                        "native memory",
                        "The Java heap is not the cause. Profile native allocations, and close objects that own native memory as soon as they are done with.");
        };
    }
}
