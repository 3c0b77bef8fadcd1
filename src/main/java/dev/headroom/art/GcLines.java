package dev.headroom.art;

import static dev.headroom.text.Cursor.NONE;

import dev.headroom.telemetry.GcEvent;
import dev.headroom.text.Cursor;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the line that Dalvik (2.3 on) or ART logs after a collection, behind any prefix, in linear time. */
public final class GcLines {
    private static final String FREED = "freed";

    private final Cursor in;
    private final String cause;
    private long freed = NONE;
    private long freedLarge = NONE;
    private long used = NONE;
    private long heapSize = NONE;
    private long external = NONE;
    private long externalLimit = NONE;
    private long pauseNanos;
    private int pauses;
    private long totalNanos = NONE;

    private GcLines(Cursor in, String cause) {
        this.in = in;
        this.cause = cause;
    }

    /** The collection, or empty unless the line tells of exactly one, whole up to the end of its pauses. */
    public static Optional<GcEvent> parse(String line, long at) {
        int freed = nextFreed(line, 0);
        if (freed < 0 || nextFreed(line, freed + FREED.length()) >= 0) {
            return Optional.empty();
        }
        int end = GcCauses.wordEnd(line, freed);
        int start = GcCauses.wordStart(line, end);
        boolean art = end - start == "GC".length();
        String cause =
                art ? GcCauses.art(line, start) : line.substring(start, end).toUpperCase(Locale.ROOT);
        if (cause == null) {
            return Optional.empty();
        }
        var reader = new GcLines(new Cursor(line, freed + FREED.length()), cause);
        boolean pausesTwice = art
                ? Cursor.matches(line, start - "mark compact ".length(), "mark compact")
                : cause.equals("GC_CONCURRENT");
        boolean whole = (art ? reader.artSizes() : reader.dalvikSizes()) && reader.times(art, pausesTwice);
        return whole ? Optional.of(reader.event(at)) : Optional.empty();
    }

    /** The next {@code freed} that follows {@code GC} or a Dalvik cause. */
    private static int nextFreed(String line, int from) {
        for (int i = from, last = line.length() - FREED.length(); i <= last; i++) {
            if ((line.charAt(i) | 32) == 'f' && Cursor.matches(line, i, FREED)) {
                int end = GcCauses.wordEnd(line, i);
                int start = GcCauses.wordStart(line, end);
                if (end < i && Cursor.matches(line, start, end - start == 2 ? "gc" : "gc_")) {
                    return i;
                }
            }
        }
        return -1;
    }

    // 3073(270KB) AllocSpace objects, 5(5MB) LOS objects, 30% free, 14MB/20MB,
    // 62MB AllocSpace bytes, 0(0B) LOS objects, 12% free, 164MB/188MB,
    private boolean artSizes() {
        long small = in.size();
        if (small == NONE) {
            small = countedSize();
        }
        if (small == NONE || !in.take("allocspace") || !(in.take("objects") || in.take("bytes")) || !in.take(",")) {
            return false;
        }
        long large = countedSize();
        if (large == NONE || !in.take("los") || !in.take("objects") || !in.take(",")) {
            return false;
        }
        freed = small + large;
        freedLarge = small < 0 ? NONE : large;
        return heap();
    }

    // 2125K, 47% free 6214K/11719K, external 7142K/8400K,
    private boolean dalvikSizes() {
        boolean belowOne = in.take("<") || in.take("&lt;");
        freed = in.size();
        if (freed == NONE || (belowOne && freed != 1024)) {
            return false;
        }
        if (belowOne) {
            freed = 0;
        }
        // Some vendors add the number of objects.
        if (in.take("(") && !(in.skipInteger() && in.take(")"))) {
            return false;
        }
        if (!in.take(",") || !heap()) {
            return false;
        }
        if (!in.take("external")) {
            return true;
        }
        external = in.size();
        externalLimit = in.take("/") ? in.size() : NONE;
        return external >= 0 && externalLimit >= 0 && in.take(",");
    }

    private long countedSize() {
        long size = in.skipInteger() && in.take("(") ? in.size() : NONE;
        return in.take(")") ? size : NONE;
    }

    private boolean heap() {
        if (!in.skipInteger() || !in.take("%") || !in.take("free")) {
            return false;
        }
        in.take(",");
        used = in.size();
        heapSize = in.take("/") ? in.size() : NONE;
        return used >= 0 && heapSize >= 0 && in.take(",");
    }

    // paused 3ms+5ms, total 23ms
    // paused 3.016ms,1.457ms total 222.984ms
    private boolean times(boolean art, boolean pausesTwice) {
        if (!in.take("paused") || !pause()) {
            return false;
        }
        boolean comma;
        while (true) {
            comma = in.take(",");
            if (in.take("+") || (comma && Cursor.isDigit(in.peek()))) {
                if (!pause()) {
                    return false;
                }
            } else if (comma || !pauseAfterSpace()) {
                break;
            }
        }
        if (in.take("total")) {
            totalNanos = in.duration();
            return totalNanos != NONE || in.endsWithinQuantity();
        }
        boolean atTotal = (in.peek() | 32) == 't';
        boolean cutWithinPauses = (art && comma) || (pausesTwice && pauses < 2) || (art && Cursor.isDigit(in.peek()));
        return atTotal || !cutWithinPauses;
    }

    /** A plus sign becomes a space on its way through a URL. */
    private boolean pauseAfterSpace() {
        return Cursor.isDigit(in.peek()) && pause();
    }

    private boolean pause() {
        long nanos = in.duration();
        if (nanos == NONE || pauses == 1000) {
            return false;
        }
        pauseNanos += nanos;
        pauses++;
        return true;
    }

    private GcEvent event(long at) {
        return new GcEvent(
                at,
                GcEvent.Source.LOG,
                cause,
                micros(pauseNanos),
                totalNanos == NONE ? null : Long.valueOf(micros(totalNanos)),
                known(freed),
                used,
                heapSize,
                known(freedLarge),
                known(external),
                known(externalLimit));
    }

    private static long micros(long nanos) {
        return (nanos + 500) / 1000;
    }

    /** A moving collector can report that it freed less than nothing, which says nothing about garbage. */
    private static @Nullable Long known(long bytes) {
        return bytes < 0 ? null : bytes;
    }
}
